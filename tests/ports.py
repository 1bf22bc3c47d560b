import socket


def free_port():
    """Its last connection lingers for a minute, in which no other test is given it, but a server may ask."""
    with socket.create_server(("127.0.0.1", 0)) as probe, socket.create_connection(probe.getsockname()):
        probe.accept()[0].close()
        return probe.getsockname()[1]

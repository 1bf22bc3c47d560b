"""`make chaos`: customers write while processes, Redis, sockets and servers fail."""

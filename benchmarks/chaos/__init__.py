"""`make chaos`: customers, agents and the gate work while processes, Redis, sockets and servers fail."""

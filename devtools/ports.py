"""Ports that stay ours, even between a server's death and its restart."""

import atexit
import socket
import sys


def free_port() -> int:
    """A loopback port that the system picks, and then gives to nobody else while this process lives.

    On Linux, a socket that is bound but not listening keeps its port from being picked again, yet lets a
    server that sets SO_REUSEADDR listen there. Other systems would refuse that server, so there the port is
    let go, and is only unlikely to be taken.
    """
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    port: int = holder.getsockname()[1]
    if sys.platform == "linux":
        atexit.register(holder.close)
    else:
        holder.close()
    return port

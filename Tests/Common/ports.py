"""Ports on loopback for a test's own servers."""

import socket

HELD = []


def free_port():
    """It stays bound, so that nothing else is given it. A server with SO_REUSEADDR can still listen on it."""
    HELD.append(holder := socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder.getsockname()[1]

"""Connections that are left to a finalizer don't pile up at the server, as those of requests.get would."""

import select
import socket
import weakref


class Pool:
    def __init__(self, address):
        weakref.finalize(self, socket.create_connection(address).close)


def visit(_):
    Pool(listener.getsockname())
    accepted.append(listener.accept()[0])
    for closed in select.select(accepted, [], [], 0)[0]:
        accepted.remove(closed)
        closed.close()
    assert len(accepted) < 90


with socket.create_server(("127.0.0.1", 0)) as listener:
    accepted = []
    for i in range(150):
        visit(i)
    list(map(visit, range(150)))  # no search is possible under a built-in
    for connection in accepted:
        connection.close()

import os
import select
import selectors
import socket

from support import in_parallel, raises

with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname()) as client:
    peer, address = server.accept()
    assert address == client.getsockname()
    payload, received = os.urandom(1 << 22), bytearray()

    def send():
        assert client.send(payload) == len(payload)
        client.shutdown(socket.SHUT_WR)

    def receive():
        while piece := peer.recv(1 << 16):
            received.extend(piece)

    in_parallel(send, receive)
    assert received == payload
    client.settimeout(0.01)
    with raises(TimeoutError, "timed out"):
        client.recv(1)
    client.setblocking(False)
    with raises(BlockingIOError):
        client.recv(1)
    peer.close()

a, b = socket.socketpair()
assert select.select([a], [b], [a], 0) == ([], [b], [])
socket.send_fds(b, [b"fd"], [os.open(os.devnull, os.O_RDONLY)])
for kind in selectors.DefaultSelector, selectors.PollSelector, selectors.SelectSelector:
    with kind() as selector:
        key = selector.register(a, selectors.EVENT_READ)
        assert selector.select() == [(key, selectors.EVENT_READ)]
message, [fd], _, _ = socket.recv_fds(a, 10, 1)
assert message == b"fd" and os.read(fd, 1) == b""

print(socket.getaddrinfo("127.0.0.1", 80, type=socket.SOCK_STREAM), socket.htons(1), socket.inet_pton(socket.AF_INET6, "::1"))
with raises(socket.gaierror):
    socket.getaddrinfo("not numeric", 80, flags=socket.AI_NUMERICHOST)
with socket.socket() as s, raises(OverflowError, "bind(): port must be 0-65535."):
    s.bind(("127.0.0.1", 70000))

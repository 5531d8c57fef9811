"""TLS in memory, on a socket pair and under asyncio, with checks on by default."""

import asyncio
import os
import socket
import ssl

from support import in_parallel, raises

PEM = os.path.join(os.path.dirname(__file__), "data", "localhost.pem")

server_context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
with raises(ssl.SSLError):
    server_context.load_cert_chain(PEM, password="wrong")
server_context.load_cert_chain(PEM, password=lambda: "secret")
server_context.set_alpn_protocols(["h2", "http/1.1"])
names = []
server_context.sni_callback = lambda _connection, name, _context: names.append(name)
trusting = ssl.create_default_context(cafile=PEM)
trusting.set_alpn_protocols(["http/1.1"])


def shake(context, host):
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    ends = context.wrap_bio(down, up, server_hostname=host), server_context.wrap_bio(up, down, server_side=True)
    for end in ends * 3:
        try:
            end.do_handshake()
        except ssl.SSLWantReadError:
            pass
    return *ends, up


client, server, up = shake(trusting, "localhost")
print(client.version(), client.selected_alpn_protocol(), client.getpeercert(), server.getpeercert(), names)
assert client.write(b"hello") == 5
assert (server.read(2), server.pending(), server.read()) == (b"he", 3, b"llo")
with raises(ssl.SSLWantReadError):
    server.read()
up.write_eof()
with raises(ssl.SSLEOFError):
    server.read()

assert shake(trusting, "127.0.0.1")[0].version()
for context, host in (trusting, "other.test"), (trusting, "127.0.0.2"), (ssl.create_default_context(), "localhost"):
    with raises(ssl.SSLCertVerificationError) as caught:
        shake(context, host)
    print(caught.exception.reason, caught.exception.verify_code, caught.exception.verify_message)

logged = ssl.create_default_context(cafile=PEM)
logged.keylog_filename = "secrets"
shake(logged, "localhost")
with open("secrets") as file:
    assert file.readline().startswith("#") and "CLIENT_TRAFFIC_SECRET_0 " in file.read()
print(logged.session_stats())

DATA = os.urandom(1 << 20)
left, right = socket.socketpair()


def serve():
    with server_context.wrap_socket(left, server_side=True) as connection:
        connection.sendall(DATA)
        connection.recv(1)
        connection.unwrap().sendall(b"plain")


def fetch():
    with trusting.wrap_socket(right, server_hostname="localhost") as connection:
        with connection.makefile("rb") as file:
            assert file.read(len(DATA)) == DATA
        connection.settimeout(0.01)
        with raises(TimeoutError, "The read operation timed out"):
            connection.recv(1)
        connection.settimeout(None)
        connection.send(b"!")
        assert connection.unwrap().recv(5) == b"plain"


in_parallel(serve, fetch)


async def echo(reader, writer):
    writer.write(await reader.readexactly(len(DATA)))
    await writer.drain()
    writer.close()


async def main():
    async with await asyncio.start_server(echo, "127.0.0.1", 0, ssl=server_context) as listener:
        reader, writer = await asyncio.open_connection(*listener.sockets[0].getsockname(), ssl=trusting)
        writer.write(DATA)
        assert await reader.read() == DATA
        writer.close()
        await writer.wait_closed()


asyncio.run(main())

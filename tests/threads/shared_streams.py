# gorgon only: OpenSSL does not let one thread read while another writes
"""Threads share TLS sockets, tokenizers and CSV readers, and lose nothing."""

import _tokenize
import csv
import gc
import os
import socket
import ssl

from support import in_parallel

PEM = os.path.join(os.path.dirname(__file__), os.pardir, "modules", "data", "localhost.pem")
DATA = os.urandom(1 << 20)

server_context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
server_context.load_cert_chain(PEM, password="secret")
left, right = socket.socketpair()
server, client = in_parallel(
    lambda: server_context.wrap_socket(left, server_side=True),
    lambda: ssl.create_default_context(cafile=PEM).wrap_socket(right, server_hostname="localhost"),
)


def receive(connection):
    with connection.makefile("rb") as file:
        return file.read(len(DATA))


with server, client:
    results = in_parallel(
        lambda: receive(server), lambda: receive(client), lambda: server.sendall(DATA), lambda: client.sendall(DATA), gc.collect
    )
assert results[:2] == [DATA, DATA]

lines = [f"{n},{n}\n" for n in range(2000)]
reader = csv.reader(lines)
rows = sum(in_parallel(*[lambda: list(reader)] * 4), [])
assert all(first == second for first, second in rows) and reader.line_num == len(rows) >= len(lines)

tokens = _tokenize.TokenizerIter(iter(lines).__next__, extra_tokens=True)
assert sum(in_parallel(*[lambda: len(list(tokens))] * 4)) == 4 * len(lines) + 1

"""Fetches twenty replies from a slow local server: in a row, on threads, in processes and with asyncio."""
import asyncio
import socket
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread

from timing import timed

HOST, REQUESTS, DELAY = "127.0.0.1", 20, 0.05


class SlowHandler(BaseRequestHandler):
    def handle(self) -> None:
        time.sleep(DELAY)
        self.request.sendall(b"reply")


class Server(ThreadingTCPServer):
    request_queue_size = REQUESTS


def fetch(port: int) -> bytes:
    with socket.create_connection((HOST, port)) as connection:
        return connection.recv(100)


async def fetch_later(port: int) -> bytes:
    reader, writer = await asyncio.open_connection(HOST, port)
    reply = await reader.read(100)
    writer.close()
    return reply


async def fetch_all(ports: list[int]) -> list[bytes]:
    return await asyncio.gather(*map(fetch_later, ports))


if __name__ == "__main__":
    server = Server((HOST, 0), SlowHandler)
    Thread(target=server.serve_forever, daemon=True).start()
    ports = [server.server_address[1]] * REQUESTS
    with timed("in a row"):
        replies = list(map(fetch, ports))
    with timed("threads"), ThreadPoolExecutor(REQUESTS) as threads:
        replies += threads.map(fetch, ports)
    with timed("four processes"), ProcessPoolExecutor(4, get_context("spawn")) as processes:
        replies += processes.map(fetch, ports)
    with timed("asyncio"):
        replies += asyncio.run(fetch_all(ports))
    print("replies:", replies.count(b"reply"))

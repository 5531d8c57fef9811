"""How late is a short sleep and a socket round trip, beside a computing thread on every core?"""
import os
import socket
import statistics
import time
from threading import Thread

SLEEP = 0.001


def compute() -> None:
    while True:
        pass


def echo(peer: socket.socket) -> None:
    while data := peer.recv(1):
        peer.sendall(data)


def lateness(peer: socket.socket) -> float:
    started = time.perf_counter()
    time.sleep(SLEEP)
    peer.sendall(b"x")
    peer.recv(1)
    return time.perf_counter() - started - SLEEP


def report(label: str, peer: socket.socket) -> None:
    samples = [lateness(peer) * 1000 for _ in range(50)]
    print(f"{label:<10} late by {statistics.median(samples):6.2f} ms (median), {statistics.mean(samples):6.2f} ms (mean)")


near, far = socket.socketpair()
Thread(target=echo, args=(far,), daemon=True).start()
report("idle", near)
for _ in range(os.process_cpu_count() or 1):
    Thread(target=compute, daemon=True).start()
report("computing", near)

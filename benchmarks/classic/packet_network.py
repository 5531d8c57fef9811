"""Packets passing through network devices that a round-robin scheduler takes in turn."""
import random
import sys
import zlib
from abc import ABC, abstractmethod
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

CHUNKS = 8
SIZE = 42000  # clock ticks per chunk


@dataclass
class Packet:
    address: int
    length: int
    sent: int


class Device(ABC):
    def __init__(self) -> None:
        self.queue: deque[Packet] = deque()
        self.dropped = 0

    def receive(self, packet: Packet) -> None:
        if len(self.queue) < 16:
            self.queue.append(packet)
        else:
            self.dropped += 1

    def is_ready(self, now: int) -> bool:
        return bool(self.queue)

    @abstractmethod
    def handle(self, packet: Packet, now: int) -> None:
        """Deal with the packet that has waited longest."""


class Host(Device):
    def __init__(self) -> None:
        super().__init__()
        self.received = self.delay = 0

    def handle(self, packet: Packet, now: int) -> None:
        self.received += packet.length
        self.delay += now - packet.sent


class Link(Device):
    def __init__(self, target: Device, speed: int) -> None:
        super().__init__()
        self.target, self.speed, self.busy_until = target, speed, 0

    def is_ready(self, now: int) -> bool:
        return now >= self.busy_until and super().is_ready(now)

    def handle(self, packet: Packet, now: int) -> None:
        self.busy_until = now + packet.length // self.speed
        self.target.receive(packet)


class Fragmenter(Device):
    def __init__(self, target: Device, limit: int) -> None:
        super().__init__()
        self.target, self.limit = target, limit

    def handle(self, packet: Packet, now: int) -> None:
        for offset in range(0, packet.length, self.limit):
            self.target.receive(Packet(packet.address, min(self.limit, packet.length - offset), packet.sent))


class Router(Device):
    def __init__(self, ports: list[Device]) -> None:
        super().__init__()
        self.ports = ports

    def handle(self, packet: Packet, now: int) -> None:
        self.ports[packet.address % len(self.ports)].receive(packet)


def work(chunk: int) -> int:
    rng = random.Random(chunk)
    hosts = [Host() for _ in range(4)]
    links = [Link(host, rng.randint(120, 300)) for host in hosts]
    ports: list[Device] = [Fragmenter(link, 576) for link in links]
    router = Router(ports)
    devices: list[Device] = [*hosts, *links, *ports, router]
    for now in range(SIZE):
        if rng.random() < 0.9:
            router.receive(Packet(rng.randrange(256), rng.randint(40, 1500), now))
        for device in devices:
            if device.is_ready(now):
                device.handle(device.queue.popleft(), now)
    return zlib.crc32(repr(([(h.received, h.delay) for h in hosts], [d.dropped for d in devices])).encode())


def main() -> None:
    threads = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(work, range(CHUNKS)))
    print("packet_network", *(f"{crc:08x}" for crc in results))


if __name__ == "__main__":
    main()

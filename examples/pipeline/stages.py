"""The stages of the pipeline in main.go. Go's channels are iterators that have send."""

import csv
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol


class Reading(NamedTuple):
    sensor: str
    value: float


class Outlet(Protocol):
    def send(self, reading: Reading) -> None: ...


def parse(lines: Iterable[str], readings: Outlet) -> None:
    for line in lines:
        try:
            sensor, value = next(csv.reader([line]))
            reading = Reading(sensor, float(value))
        except ValueError:
            sys.stderr.write(f"skipped {line!r}\n")
        else:
            readings.send(reading)


def summarize(readings: Iterable[Reading]) -> Iterator[dict[str, object]]:
    values = defaultdict(list)
    for reading in readings:
        values[reading.sensor].append(reading.value)
    for sensor in sorted(values):
        yield {"sensor": sensor, "count": len(values[sensor]), "median": statistics.median(values[sensor])}

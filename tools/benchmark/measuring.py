"""Clocks and memory gauges for work done in Python."""

import ctypes
import multiprocessing
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[float, T]:
    """The median of the seconds on the wall clock, and the last result."""
    seconds, results = [], list[T]()
    for _ in range(repeats):
        results.clear()  # or the peak of memory would hold two
        start = time.perf_counter()
        results.append(work())
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), results[0]


def side_by_side(jobs: Sequence[Callable[[], object]], repeats: int) -> list[float]:
    """Each job's median seconds. They take turns, so that a slow spell falls on all alike."""
    turns = [[timed(job)[0] for job in jobs] for _ in range(repeats)]
    return [statistics.median(seconds) for seconds in zip(*turns, strict=True)]


def latency(work: Callable[[T], object], inputs: list[T]) -> dict[str, float]:
    """Of one call for each input, after a few to warm up."""
    for item in inputs[:20]:
        work(item)
    seconds = []
    for item in inputs:
        start = time.perf_counter()
        work(item)
        seconds.append(time.perf_counter() - start)
    percentiles = statistics.quantiles(seconds, n=100, method="inclusive")
    return {"median": percentiles[49], "p99": percentiles[98]}


def processes(count: int) -> ProcessPoolExecutor:
    """New interpreters, which share no memory with this one."""
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"))


def alone(work: Callable[..., T], *arguments: Any) -> T:
    with processes(1) as pool:
        return pool.submit(work, *arguments).result()


def _resident(field: str) -> int:
    status = Path("/proc/self/status").read_text()
    return 1024 * int(status.partition(f"{field}:")[2].split()[0])


class Gauge:
    """This process's peak of resident memory from now on."""

    def __init__(self) -> None:
        ctypes.CDLL(None).malloc_trim(0)  # freed memory would be reused unseen
        Path("/proc/self/clear_refs").write_text("5")  # resets VmHWM
        self._before = _resident("VmRSS")

    def read(self) -> dict[str, float]:
        peak = _resident("VmHWM")
        return {"added_bytes": max(peak - self._before, 1), "process_bytes": peak}

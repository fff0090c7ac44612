"""Runs a program and measures it."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass
class Run:
    output: str
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    messages: str = ""

    def then(self, later: "Run") -> "Run":
        seconds, cpu_seconds = self.seconds + later.seconds, self.cpu_seconds + later.cpu_seconds
        return Run(later.output, seconds, cpu_seconds, max(self.peak_megabytes, later.peak_megabytes))


def measure(*command: str | Path, reading: Path = Path(os.devnull)) -> Run:
    peaks, ended = [0], threading.Event()

    def watch(root: psutil.Process) -> None:
        """The kernel's own peak is that of one process, and misses a pool's sum and Spark's JVM."""
        while not ended.wait(0.5):
            with suppress(psutil.Error):
                if children := root.children(recursive=True):
                    # Where the system can tell, a page that forked processes share counts once.
                    sizes = [member.memory_full_info() for member in [root, *children]]
                    peaks.append(sum(getattr(size, "pss", size.rss) for size in sizes))

    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages, reading.open() as given:
        direct = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=given, stdout=output, stderr=messages, env=direct)
        threading.Thread(target=watch, args=[psutil.Process(process.pid)], daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        ended.set()
        output.seek(0)
        messages.seek(0)
        if status != 0:
            sys.exit(f"{command[0]} failed:\n{messages.read()}")
        peak = max(*peaks, usage.ru_maxrss * 1024) / 1e6
        return Run(output.read(), seconds, usage.ru_utime + usage.ru_stime, peak, messages.read())


def show(title: str, runs: dict[str, Run]) -> None:
    """A table, with each run's time and memory as multiples of the first one's."""
    first = next(iter(runs.values()))
    print(f"\n{title:44}{'wall (s)':>10}{'ratio':>8}{'peak (MB)':>11}{'ratio':>8}")
    for name, run in runs.items():
        time_ratio, memory_ratio = run.seconds / first.seconds, run.peak_megabytes / first.peak_megabytes
        print(f"{name:44}{run.seconds:10.1f}{time_ratio:8.2f}{run.peak_megabytes:11.0f}{memory_ratio:8.2f}", flush=True)

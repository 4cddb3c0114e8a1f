"""What the benchmarks share: timing whole commands, alternated with their baselines, and watching their memory."""

import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_megabytes: float = 0


def wikisight(library: Path, *arguments: object, linger: int = 0) -> list[str]:
    """No process stays behind, to take the next one's time or memory, unless it is to `linger`."""
    setting = f"WIKISIGHT_LINGER={linger}"
    return ["env", setting, sys.executable, "-m", "wikisight", "--db", str(library), *map(str, arguments)]


def run(command: Sequence[object], *, memory: bool = False) -> Measured:
    """Time a command from process start. With `memory`, also find the peak PSS of it and all that it starts."""
    with tempfile.TemporaryFile() as log:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), stdout=log, stderr=log)
        while memory and process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_full_info().pss for p in [process, *process.children(recursive=True)]))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.2)
        if process.wait():
            log.seek(0)
            raise subprocess.SubprocessError(f"{command} failed:\n{log.read().decode(errors='replace')[-2000:]}")
        return Measured(time.perf_counter() - start, peak / 1e6)


def timed(work: Callable[[], object]) -> Measured:
    start = time.perf_counter()
    work()
    return Measured(time.perf_counter() - start)


def compare(
    title: str, contenders: Mapping[str, Callable[[], Measured]], rounds: int = 3, repeats: int = 1
) -> dict[str, float]:
    """Print each contender's median time, and that as a multiple of the first's. They take turns, as speed drifts."""
    results: dict[str, list[Measured]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            results[name] += [contender() for _ in range(repeats)]
    medians = {name: statistics.median(each.seconds for each in its) for name, its in results.items()}
    print(f"\n{title} ({machine()}; {f'median of {runs}' if (runs := rounds * repeats) > 1 else 'once'})")
    for name, seconds in medians.items():
        peak = max(each.peak_megabytes for each in results[name])
        memory = f"  peak {peak:,.0f} MB" if peak else ""
        print(f"  {name:<46}{seconds:10.4f} s{seconds / next(iter(medians.values())):8.2f}×{memory}", flush=True)
    return medians


def _cpuinfo() -> str:
    return Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""


def dtypes() -> list[str]:
    """Those worth giving a baseline, the fastest last. Without instructions for it, bfloat16 is very slow."""
    return ["float32", "bfloat16"] if "bf16" in _cpuinfo() else ["float32"]


def machine() -> str:
    cpuinfo = _cpuinfo()
    name = re.search(r"model name\s*: (.*)", cpuinfo)
    vnni = "with" if "vnni" in cpuinfo else "without"
    return f"{name[1] if name else platform.processor()} {vnni} VNNI, {os.cpu_count()} cores"

"""What every benchmark shares: measuring a whole process, and one row of results."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    """What one run took."""

    wall: float
    cpu: float
    megabytes: float = 0.0


@dataclass(frozen=True)
class Row:
    """One figure, beside its baseline and its target where it has them."""

    name: str
    figure: str
    target: str = ""
    met: bool | None = None


@dataclass(frozen=True)
class Bench:
    """The program under test, and where a benchmark may read and write."""

    worldkiln: Path
    corpus: Path
    scratch: Path
    quick: bool
    """Small inputs, to show that the benchmark runs. Its figures mean little."""

    def run(
        self,
        *arguments: str | Path,
        repeat: int = 1,
        before: Callable[[], object] | None = None,
        codes: Sequence[int] = (0,),
    ) -> Cost:
        """The best of `repeat` runs of worldkiln."""
        return measure([self.worldkiln, *arguments], repeat, before, codes)


def measure(
    command: Sequence[str | Path],
    repeat: int = 1,
    before: Callable[[], object] | None = None,
    codes: Sequence[int] = (0,),
) -> Cost:
    """The least wall and CPU time, and the most memory, of `repeat` runs of a whole process."""
    costs = []
    for _ in range(repeat):
        if before:
            before()
        costs.append(_measure_once(command, codes))
    return Cost(min(c.wall for c in costs), min(c.cpu for c in costs), max(c.megabytes for c in costs))


def _measure_once(command: Sequence[str | Path], codes: Sequence[int]) -> Cost:
    # A child's peak memory counts its parent's at the fork, so the small GNU time does the forking.
    with tempfile.NamedTemporaryFile("r") as report, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        timed = ["time", "--quiet", "--format=%M", f"--output={report.name}", *map(str, command)]
        child = subprocess.Popen(timed, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in codes:
            errors.seek(0)
            sys.exit(f"{command} exited with {child.returncode}:\n{errors.read()[-2000:].decode(errors='replace')}")
        return Cost(wall, usage.ru_utime + usage.ru_stime, int(report.read()) * 1024 / 1e6)


def measure_call(work: Callable[[], object], repeat: int = 1) -> Cost:
    """The best of `repeat` calls in this process, for a baseline that is timed without its start-up."""
    costs = []
    for _ in range(repeat):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        costs.append(Cost(time.perf_counter() - wall, time.process_time() - cpu))
    return min(costs, key=lambda cost: cost.cpu)


def in_turns(first: Callable[[], Cost], second: Callable[[], Cost], repeat: int) -> tuple[Cost, Cost]:
    """The run of each with the least CPU time. They take turns, so that a slow spell of the machine meets both."""
    firsts, seconds = zip(*((first(), second()) for _ in range(repeat)), strict=True)
    return min(firsts, key=lambda cost: cost.cpu), min(seconds, key=lambda cost: cost.cpu)


def seconds(value: float) -> str:
    """A duration with three digits."""
    if value < 0.001:
        return f"{value * 1e6:.3g} µs"
    return f"{value * 1000:.3g} ms" if value < 1 else f"{value:.3g} s"


def ratio(name: str, ours: float, baseline_name: str, baseline: float, needed: float, aim: float | None = None) -> Row:
    """How many times faster than the baseline we are."""
    times = baseline / ours
    target = f"{needed:g}x" + (f", aim {aim:g}x" if aim else "")
    figure = f"{times:,.0f}" if times >= 100 else f"{times:.3g}"
    return Row(name, f"{figure}x ({seconds(ours)}; {baseline_name} {seconds(baseline)})", target, times >= needed)


def at_most(name: str, value: float, ceiling: float, unit: str) -> Row:
    """A figure that must stay under a ceiling."""
    return Row(name, f"{value:,.1f} {unit}", f"under {ceiling:,g} {unit}", value < ceiling)

"""Wall time, CPU time and peak memory of a command."""

import random
import statistics
import subprocess
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

# Linux counts a parent's memory in its child's peak, so each command is started from a fresh, small interpreter.
STOPWATCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
figures = os.waitstatus_to_exitcode(status), time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak
print("\\n", *figures, file=sys.stderr)
"""


@dataclass(frozen=True)
class Cost:
    """Median times, and the highest peak."""

    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float


def run_once(command: list[str], output: Path, expected_codes: Collection[int]) -> Cost:
    with output.open("wb") as stdout:
        timed = [sys.executable, "-S", "-c", STOPWATCH, *command]
        stderr = subprocess.run(timed, stdout=stdout, stderr=subprocess.PIPE, text=True, check=True).stderr
    code, wall, cpu, peak = map(float, stderr.split()[-4:])
    if code not in expected_codes:
        raise ValueError(f"{command[0]} exited with {code:.0f}: {stderr}")
    return Cost(wall, cpu, peak / 1e6)


def summarise(costs: list[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.wall_seconds for cost in costs),
        statistics.median(cost.cpu_seconds for cost in costs),
        max(cost.peak_megabytes for cost in costs),
    )


def warmed_up(run: Callable[[], Cost]) -> Cost:
    """A short run is repeated. A virtual machine gives idle memory back to its host, and the first to run pays for it."""
    cost = run()
    return run() if cost.wall_seconds < 1 else cost


def in_turns(clients: dict[str, Callable[[], Cost]], runs: int) -> dict[str, Cost]:
    """In turns, so that a change in load hits them all, and in varying order: what follows a long run is slower."""
    shuffled = partial(random.Random(0).sample, list(clients), len(clients))
    rounds = [{name: warmed_up(clients[name]) for name in shuffled()} for _ in range(runs)]
    return {name: summarise([costs[name] for costs in rounds]) for name in clients}

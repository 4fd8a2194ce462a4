"""What building a repository's roots costs, beside the same runs of helm and kustomize alone."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

from growth import commit
from stopwatch import Cost, in_turns, run_once

# Keeps a run's arguments and its folder, which the scan removes, and then makes the run.
RECORDER = """#!/bin/sh
run=$(mktemp -d {runs}/XXXXXXXX)
if [ "$1" = version ]; then mkdir "$run/input"; else cp -R . "$run/input"; fi
printf '%s\\0' {program} "$@" > "$run/arguments"
exec {program} "$@"
"""


def on_path(name: str) -> str:
    program = shutil.which(name)
    if not program:
        raise ValueError(f"{name} is not on PATH")
    return program


def record_runs(scan: list[str], folder: Path) -> list[str]:
    """A shell command for each run of helm or kustomize that the scan makes, those for tracing included."""
    recorders, runs = folder / "bin", folder / "runs"
    recorders.mkdir(parents=True)
    runs.mkdir()
    for name in ("helm", "kustomize"):
        (recorders / name).write_text(RECORDER.format(runs=shlex.quote(str(runs)), program=shlex.quote(on_path(name))))
        (recorders / name).chmod(0o755)
    environment = os.environ | {"PATH": f"{recorders}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(scan, env=environment, capture_output=True, check=False)

    def command(run: Path) -> str:
        arguments = (run / "arguments").read_text().split("\0")[:-1]
        return f"cd {shlex.quote(str(run / 'input'))} && exec {shlex.join(arguments)}"

    return [command(run) for run in sorted(runs.iterdir(), key=lambda run: run.stat().st_mtime)]


def changed_copy(repository: Path, copy: Path) -> Path:
    """A Git repository in whose work tree one count of replicas is no longer as committed."""
    commit(shutil.copytree(repository, copy, copy_function=shutil.copyfile, ignore=shutil.ignore_patterns(".git")))
    for path in sorted(copy.rglob("*.yaml")):
        text, edits = re.subn(r"(?m)^( +replicas: )(\d)$", r"\g<1>1\2", path.read_text(), count=1)
        if edits:
            path.write_text(text)
            return copy
    raise ValueError(f"{repository} has no `replicas` to change")


def measure(binary: Path, original: Path, charts: Path | None, scratch: Path) -> tuple[int, dict[str, Cost]]:
    """The number of runs, and the costs. The scan and the runs alone each get every core."""
    repository = changed_copy(original, scratch / original.name)
    scan = [str(binary), "scan", str(repository), "--no-config", "--allow-skipped"]
    building = [*scan, *(["--chart-dir", str(charts)] if charts else [])]
    cache = scratch / "cache"
    commands = record_runs([*building, "--cache-dir", str(cache)], scratch)
    if not commands:
        raise ValueError(f"{original} has nothing to build")
    (scratch / "commands").write_text("\0".join(commands))
    alone = [on_path("sh"), "-c", f'xargs -0 -n 1 -P {os.cpu_count()} sh -c < "$0"', str(scratch / "commands")]

    def cold() -> Cost:
        shutil.rmtree(cache, ignore_errors=True)
        return run_once([*building, "--cache-dir", str(cache)], scratch / "out", {0, 1, 2})

    since = [*building, "--cache-dir", str(scratch / "cache of both states"), "--since", "HEAD"]
    run_once(since, scratch / "out", {0, 1})
    clients: dict[str, Callable[[], Cost]] = {
        "scan, cold cache": cold,
        # xargs exits with 123 if a run fails, as one does for a chart that needs values.
        "helm and kustomize alone": partial(run_once, alone, scratch / "out", {0, 123}),
        "scan, warm cache": partial(run_once, [*building, "--cache-dir", str(cache)], scratch / "out", {0, 1, 2}),
        "scan, --no-render": partial(run_once, [*scan, "--no-render"], scratch / "out", {0, 1, 2}),
        "scan --since, warm cache": partial(run_once, since, scratch / "out", {0, 1}),
    }
    return len(commands), in_turns(clients, 3)

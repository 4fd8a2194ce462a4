#!/usr/bin/env python3
"""Measures live scans: on a real API server beside curl and kubectl, and on a large cluster's replayed pages."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import live_objects as objects
from live_servers import TOKEN, find_program, real_server, replaying_server
from stopwatch import Cost, in_turns, run_once


def scan(binary: Path, kubeconfig: Path, pods: int) -> Cost:
    """Fails unless the scan found exactly the Deployments that have the pitfall."""
    report = kubeconfig.with_name("report.json")
    command = [str(binary), "scan", "-A", "-o", "json", "--no-config", "--kubeconfig", str(kubeconfig)]
    cost = run_once(command, report, expected_codes={1})
    findings = json.loads(report.read_bytes())["findings"]
    kinds = [finding["object"]["kind"] for finding in findings if finding["rule"] == "gitrepo-volume"]
    expected = len(range(0, pods // objects.PODS_PER_APP, objects.APPS_PER_PITFALL))
    if kinds != ["Deployment"] * expected:
        raise ValueError(f"gitrepo-volume was reported on {len(kinds)} objects, not on {expected} Deployments")
    return cost


def scans(builds: dict[str, Path], kubeconfig: Path, pods: int) -> dict[str, Callable[[], Cost]]:
    return {name: partial(scan, binary, kubeconfig, pods) for name, binary in builds.items()}


def measure_real(builds: dict[str, Path], pods: int = 5000, runs: int = 5) -> dict[str, Cost]:
    """The costs of each build, `curl` and `kubectl`. A scan lists every kind that it needs; the others only five."""
    with tempfile.TemporaryDirectory() as folder, real_server(Path(folder), pods) as server:
        output = Path(folder, "output")
        curl = [find_program("curl"), "--silent", "--fail", "--fail-early", "--compressed", "--noproxy", "*"]
        # The server indents its JSON for a client that calls itself curl.
        curl += ["--user-agent", "bench", "--cacert", str(server.certificate), "--oauth2-bearer", TOKEN]
        curl += [word for url in server.page_urls() for word in ("--output", "/dev/null", url)]
        kubectl = [find_program("kubectl"), "get", ",".join(objects.KINDS), "-A", "-o", "json"]
        kubectl += ["--kubeconfig", str(server.kubeconfig), "--cache-dir", folder]
        clients = scans(builds, server.kubeconfig, pods) | {"curl": partial(run_once, curl, output, {0})}
        return in_turns(clients, runs) | in_turns({"kubectl": partial(run_once, kubectl, output, {0})}, min(runs, 3))


def measure_replayed(builds: dict[str, Path], pods: int = 150_000, runs: int = 3) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as folder, replaying_server(Path(folder), pods) as kubeconfig:
        return in_turns(scans(builds, kubeconfig, pods), runs)


def print_row(work: str, cost: Cost) -> None:
    figures = f"{cost.wall_seconds:.2f} s | {cost.cpu_seconds:.2f} s | {cost.peak_megabytes:.0f} MB"
    print(f"| {work} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of kubectl-pitfalls")
    parser.add_argument("--real", type=int, default=5000, metavar="PODS", help="on the real server; 0 leaves it out")
    parser.add_argument("--replayed", type=int, default=150_000, metavar="PODS", help="in pages; 0 leaves them out")
    args = parser.parse_args()
    print("| Work | Wall | CPU | Peak memory |\n|---|--:|--:|--:|")
    try:
        if args.real:
            for client, cost in measure_real({"scan": args.binary}, args.real).items():
                print_row(f"{args.real:,} Pods, {client}", cost)
        if args.replayed:
            print_row(f"{args.replayed:,} Pods, scan", measure_replayed({"scan": args.binary}, args.replayed)["scan"])
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()

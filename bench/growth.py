"""Shapes of input whose cost could grow faster than their size.

Each function writes its input of one size into a folder, and gives the further flags of the scan.
"""

from collections.abc import Callable, Iterable
from pathlib import Path

import workloads

Shape = Callable[[Path, int], list[str]]


def pod(name: str, *, labels: str = "", spec: str = "", container: str = "") -> str:
    return (
        f"---\napiVersion: v1\nkind: Pod\nmetadata:\n  name: {name}\n  namespace: shop\n  labels: {{{labels}}}\n"
        f"spec:\n{spec}  containers:\n  - name: app\n    image: example.com/app:1\n{container}"
    )


def service(name: str, selector: str, ports: Iterable[str]) -> str:
    return (
        f"---\napiVersion: v1\nkind: Service\nmetadata:\n  name: {name}\n  namespace: shop\n"
        f"spec:\n  selector: {{{selector}}}\n  ports:\n{items(ports)}"
    )


def items(entries: Iterable[str]) -> str:
    return "".join(f"    - {{{entry}}}\n" for entry in entries)


def write(path: Path, text: str) -> list[str]:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return ["--no-config"]


def variables(folder: Path, count: int) -> list[str]:
    env = items(f"name: V{n}, value: x" for n in range(count))
    return write(folder / "pod.yaml", pod("p", container=f"    env:\n{env}"))


def variables_twice(folder: Path, count: int) -> list[str]:
    env = items(f"name: V{n}, value: x" for n in range(count // 2))
    return write(folder / "pod.yaml", pod("p", container=f"    env:\n{env}{env}"))


def named_ports(folder: Path, count: int) -> list[str]:
    ports = items(f"name: p{n}, containerPort: {n + 1}" for n in range(count))
    targets = (f"name: p{n}, port: {n + 1}, targetPort: p{n}" for n in range(count))
    text = pod("p", labels="app: a", container=f"    ports:\n{ports}") + service("s", "app: a", targets)
    return write(folder / "pod.yaml", text)


def comments(folder: Path, count: int) -> list[str]:
    return write(folder / "pod.yaml", pod("p", spec="  # pitfalls: ignore service-links-enabled\n" * count))


def overrides(folder: Path, count: int) -> list[str]:
    for n in range(count):
        write(folder / f"app-{n}/pod.yaml", pod(f"p{n}"))
    entries = (f"  - {{path: 'app-{n}/**', rules: {{service-links-enabled: warning}}}}\n" for n in range(count))
    config = folder / ".pitfalls.yaml"
    write(config, "overrides:\n" + "".join(entries))
    return ["--config", str(config)]


def one_application_in_folders(folder: Path, count: int) -> list[str]:
    for n in range(count):
        write(folder / f"tenant-{n}/app.yaml", workloads.application(0))
    return ["--no-config", "--complete"]


def selectors_that_match_all(folder: Path, count: int) -> list[str]:
    ports = "    ports: [{name: http, containerPort: 80}]\n"
    pairs = (
        pod(f"p{n}", labels="app: a", container=ports) + service(f"s{n}", "app: a", ["port: 80, targetPort: http"])
        for n in range(count)
    )
    return write(folder / "all.yaml", "".join(pairs))


def json_array(folder: Path, count: int) -> list[str]:
    write(folder / "pod.yaml", pod("p"))
    return write(folder / "data.json", "[" + "1234," * count + "0]")


# Each with the smaller of its two sizes.
SHAPES: dict[str, tuple[Shape, int]] = {
    "Variables in one container": (variables, 1_000),
    "Variables that each stand twice": (variables_twice, 400),
    "Named ports of one Service": (named_ports, 300),
    "Exception comments in one object": (comments, 1_000),
    "Files, each with an override": (overrides, 300),
    "Folders with the same application": (one_application_in_folders, 200),
    "Services that select every Pod": (selectors_that_match_all, 200),
    "Numbers in a JSON file": (json_array, 2_000_000),
}

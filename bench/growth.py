"""Shapes of input whose cost could grow faster than their size.

Each function writes its input of one size into a folder, and gives the command that checks it.
"""

import subprocess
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


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def scan(folder: Path, *flags: str) -> list[str]:
    return ["scan", str(folder), "--no-render", "--no-config", *flags]


def build(folder: Path) -> list[str]:
    """With a cache, so that what Helm and Kustomize cost is left out."""
    return ["scan", str(folder), "--no-config", "--cache-dir", f"{folder}.cache"]


def commit(folder: Path) -> None:
    git = ["git", "-C", str(folder), "-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-verify", "-m", "before"]):
        subprocess.run([*git, *command], check=True)


def variables(folder: Path, count: int) -> list[str]:
    env = items(f"name: V{n}, value: x" for n in range(count))
    write(folder / "pod.yaml", pod("p", container=f"    env:\n{env}"))
    return scan(folder)


def variables_twice(folder: Path, count: int) -> list[str]:
    env = items(f"name: V{n}, value: x" for n in range(count // 2))
    write(folder / "pod.yaml", pod("p", container=f"    env:\n{env}{env}"))
    return scan(folder)


def named_ports(folder: Path, count: int) -> list[str]:
    ports = items(f"name: p{n}, containerPort: {n + 1}" for n in range(count))
    targets = (f"name: p{n}, port: {n + 1}, targetPort: p{n}" for n in range(count))
    text = pod("p", labels="app: a", container=f"    ports:\n{ports}") + service("s", "app: a", targets)
    write(folder / "pod.yaml", text)
    return scan(folder)


def comments(folder: Path, count: int) -> list[str]:
    write(folder / "pod.yaml", pod("p", spec="  # pitfalls: ignore service-links-enabled\n" * count))
    return scan(folder)


def overrides(folder: Path, count: int) -> list[str]:
    for n in range(count):
        write(folder / f"app-{n}/pod.yaml", pod(f"p{n}"))
    entries = (f"  - {{path: 'app-{n}/**', rules: {{service-links-enabled: warning}}}}\n" for n in range(count))
    config = folder / ".pitfalls.yaml"
    write(config, "overrides:\n" + "".join(entries))
    return ["scan", str(folder), "--no-render", "--config", str(config)]


def one_application_in_folders(folder: Path, count: int) -> list[str]:
    for n in range(count):
        write(folder / f"tenant-{n}/app.yaml", workloads.application(0))
    return scan(folder, "--complete")


def selectors_that_match_all(folder: Path, count: int) -> list[str]:
    ports = "    ports: [{name: http, containerPort: 80}]\n"
    pairs = (
        pod(f"p{n}", labels="app: a", container=ports) + service(f"s{n}", "app: a", ["port: 80, targetPort: http"])
        for n in range(count)
    )
    write(folder / "all.yaml", "".join(pairs))
    return scan(folder)


def json_array(folder: Path, count: int) -> list[str]:
    write(folder / "pod.yaml", pod("p"))
    write(folder / "data.json", "[" + "1234," * count + "0]")
    return scan(folder)


def routes(folder: Path, count: int) -> list[str]:
    backend = "{service: {name: app-%d, port: {number: 80}}}"
    ingresses = (
        f"---\napiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {{name: app-{n}, namespace: shop}}\n"
        f"spec:\n  rules:\n  - host: shop.example.com\n    http:\n"
        f"      paths: [{{path: /{n}, pathType: Prefix, backend: {backend % n}}}]\n"
        f"---\napiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {{name: app-{n}, namespace: shop}}\n"
        f"spec: {{minAvailable: 1, selector: {{matchLabels: {{app.kubernetes.io/name: app-{n}}}}}}}\n"
        f"---\napiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata: {{name: app-{n}, namespace: shop}}\n"
        f"spec: {{policyTypes: [Egress], podSelector: {{matchLabels: {{app.kubernetes.io/name: app-{n}}}}}}}\n"
        + workloads.application(n)
        for n in range(count)
    )
    write(folder / "all.yaml", "".join(ingresses))
    return scan(folder, "--complete")


def upgrade(folder: Path, count: int) -> list[str]:
    return ["preflight", *routes(folder, count)[1:], "--kube-version", "1.33", "--upgrade-to", "1.36"]


def renamed_workloads(folder: Path, count: int) -> list[str]:
    text = "".join(map(workloads.application, range(count)))
    write(folder / "all.yaml", text)
    commit(folder)
    write(folder / "all.yaml", text.replace("name: app-", "name: service-"))
    return scan(folder, "--since", "HEAD")


def changed_files(folder: Path, count: int) -> list[str]:
    commit(workloads.as_many_files(folder, count))
    for path in folder.glob("team-*/*.yaml"):
        path.write_text(path.read_text().replace("  replicas: 2\n", ""))
    return scan(folder, "--since", "HEAD")


def objects_in_one_template(folder: Path, count: int) -> list[str]:
    write(folder / "Chart.yaml", "apiVersion: v2\nname: bundle\nversion: 1.0.0\n")
    write(folder / "templates/all.yaml", "".join(pod(f"{{{{ .Release.Name }}}}-{n}") for n in range(count)))
    return build(folder)


def tenants(folder: Path, count: int) -> list[str]:
    write(folder / "base/app.yaml", workloads.application(0))
    write(folder / "base/kustomization.yaml", "resources: [app.yaml]\n")
    patch = "{target: {kind: Deployment, name: 'app.*'}, patch: '- {op: add, path: /spec/replicas, value: 3}'}"
    for n in range(count):
        write(folder / f"t{n}/kustomization.yaml", f"namespace: t{n}\nresources: [../base]\npatches: [{patch}]\n")
    write(folder / "kustomization.yaml", "resources:\n" + "".join(f"- t{n}\n" for n in range(count)))
    return build(folder)


def overlays(folder: Path, count: int) -> list[str]:
    command = tenants(folder, count)
    (folder / "kustomization.yaml").unlink()
    return command


def patches(folder: Path, count: int) -> list[str]:
    """With no cache, since the way in which Kustomize is run decides what it costs."""
    write(folder / "all.yaml", "".join(pod(f"p{n}") for n in range(10 * count)))
    entries = (f"target: {{name: p{n}}}, patch: '- {{op: add, path: /spec/hostname, value: a}}'" for n in range(count))
    write(folder / "kustomization.yaml", f"resources: [all.yaml]\npatches:\n{items(entries)}")
    return ["scan", str(folder), "--no-config", "--no-cache"]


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
    "Applications with an Ingress, a budget and a policy": (routes, 200),
    "The same, in a preflight of three steps": (upgrade, 200),
    "Renamed workloads, with --since": (renamed_workloads, 200),
    "Changed files, with --since": (changed_files, 200),
    "Objects in one template": (objects_in_one_template, 200),
    "Patches, each with ten objects": (patches, 5),
    "Tenants in one kustomization": (tenants, 50),
    "Overlays of one base, each a root": (overlays, 30),
}

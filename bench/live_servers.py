"""Two loopback servers that hold a generated cluster: a real one, and one that replays pages."""

import functools
import gzip
import http.client
import http.server
import json
import os
import shutil
import socket
import ssl
import subprocess
import threading
import time
import urllib.parse
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import live_objects as objects
from live_objects import KINDS, Json, api_path

PAGE_SIZE = 500
TOKEN = "bench-token"
LOADERS = 8


def find_program(name: str) -> str:
    """Looks where scripts/test does."""
    installed = map(str, Path(__file__).resolve().parent.parent.glob("target/kubernetes-*/bin"))
    folders = [os.environ.get("KUBEBUILDER_ASSETS", ""), os.environ.get("PATH", ""), *installed]
    found = shutil.which(name, path=os.pathsep.join(filter(None, folders)))
    if found is None:
        raise FileNotFoundError(f"{name} was not found; scripts/test installs the Kubernetes programs")
    return found


def write_kubeconfig(folder: Path, cluster: Json) -> Path:
    config = {
        "current-context": "bench",
        "clusters": [{"name": "bench", "cluster": cluster}],
        "users": [{"name": "bench", "user": {"token": TOKEN}}],
        "contexts": [{"name": "bench", "context": {"cluster": "bench", "user": "bench"}}],
    }
    (folder / "kubeconfig").write_text(json.dumps(config))
    return folder / "kubeconfig"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class RealServer:
    def __init__(self, folder: Path) -> None:
        self.port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.certificate = folder / "certs/apiserver.crt"
        self.kubeconfig = write_kubeconfig(folder, {"server": self.url, "certificate-authority": str(self.certificate)})
        self.of_thread = threading.local()

    def send(self, method: str, path: str, body: Json | None = None) -> Json:
        if not hasattr(self.of_thread, "connection"):
            tls = ssl.create_default_context(cafile=self.certificate)
            self.of_thread.connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=tls, timeout=120)
        headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
        self.of_thread.connection.request(method, path, json.dumps(body) if body else None, headers)
        reply = self.of_thread.connection.getresponse()
        result: Json = json.load(reply)
        if reply.status >= http.client.MULTIPLE_CHOICES:
            raise ValueError(f"{method} {path}: {result.get('message')}")
        return result

    def wait_until_ready(self) -> None:
        for _ in range(240):
            self.of_thread = threading.local()
            with suppress(OSError, ValueError):
                self.send("GET", "/api/v1/namespaces/default/services/kubernetes")
                return
            time.sleep(0.5)
        raise TimeoutError("kube-apiserver did not become ready")

    def store(self, resource: str, item: Json) -> Json:
        path = api_path(resource, item["metadata"].get("namespace"))
        stored = self.send("POST", f"{path}?fieldManager=bench", item)
        if "status" in item:
            own = f"{path}/{item['metadata']['name']}/status?fieldManager=controller"
            self.send("PUT", own, stored | {"status": item["status"]})
        return stored

    def load(self, pods: int) -> None:
        apps = range(pods // objects.PODS_PER_APP)
        for namespace in set(map(objects.namespace_of, apps)):
            self.store("namespaces", {"metadata": {"name": namespace}})
        for number in range(pods // objects.PODS_PER_NODE):
            self.store("nodes", objects.node(number))
        with ThreadPoolExecutor(LOADERS) as pool:
            list(pool.map(functools.partial(objects.add_app, self.store), apps))

    def page_urls(self) -> Iterator[str]:
        for resource in KINDS:
            path = first = f"{api_path(resource)}?limit={PAGE_SIZE}"
            yield self.url + path
            while token := self.send("GET", path)["metadata"].get("continue"):
                path = f"{first}&continue={urllib.parse.quote(token)}"
                yield self.url + path


@contextmanager
def real_server(folder: Path, pods: int) -> Iterator[RealServer]:
    """etcd and kube-apiserver, with no controllers."""
    server = RealServer(folder)
    client, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    (folder / "tokens.csv").write_text(f"{TOKEN},bench,1,system:masters\n")
    flags = {
        "etcd": f"""--data-dir etcd --unsafe-no-fsync --listen-client-urls {client} --advertise-client-urls {client}
            --listen-peer-urls {peer} --initial-advertise-peer-urls {peer} --initial-cluster default={peer}""",
        "kube-apiserver": f"""--etcd-servers {client} --cert-dir certs --secure-port {server.port}
            --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --endpoint-reconciler-type none
            --service-cluster-ip-range 127.96.0.0/16 --token-auth-file tokens.csv --authorization-mode RBAC
            --service-account-issuer https://127.0.0.1 --service-account-key-file certs/apiserver.key
            --service-account-signing-key-file certs/apiserver.key --disable-admission-plugins ServiceAccount""",
    }
    with ExitStack() as running:
        for name, words in flags.items():
            log = running.enter_context((folder / f"{name}.log").open("w"))
            process = subprocess.Popen([find_program(name), *words.split()], cwd=folder, stdout=log, stderr=log)
            running.enter_context(process)
            running.callback(process.kill)
        server.wait_until_ready()
        server.load(pods)
        yield server


def field_set(value: object) -> Json:
    """The shape that managedFields gives a value."""
    if isinstance(value, dict):
        return {f"f:{key}": field_set(child) for key, child in value.items()}
    if isinstance(value, list):
        return {f'k:{{"name":"{item["name"]}"}}': {".": {}} | field_set(item) for item in value if "name" in item}
    return {}


class PageWriter:
    """Writes each page as RESOURCE-N.gz, so that the pages never lie in memory together."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.items: defaultdict[str, list[Json]] = defaultdict(list)
        self.pages: defaultdict[str, int] = defaultdict(int)
        self.managed_fields: dict[str, list[Json]] = {}

    def store(self, resource: str, item: Json) -> Json:
        if resource not in self.managed_fields:
            self.managed_fields[resource] = [
                {"manager": "bench", "fieldsType": "FieldsV1", "fieldsV1": field_set(item)}
            ]
        uid = objects.digest(resource + item["metadata"]["name"])[:36]
        item["metadata"] |= {"uid": uid, "managedFields": self.managed_fields[resource]}
        if len(self.items[resource]) == PAGE_SIZE:
            self.write_page(resource, is_last=False)
        self.items[resource].append(item)
        return item | {"kind": KINDS[resource][1]}

    def write_page(self, resource: str, *, is_last: bool) -> None:
        number = self.pages[resource]
        page = {"metadata": {} if is_last else {"continue": str(number + 1)}, "items": self.items.pop(resource, [])}
        text = json.dumps(page, separators=(",", ":"))
        (self.folder / f"{resource}-{number}.gz").write_bytes(gzip.compress(text.encode(), compresslevel=1))
        self.pages[resource] += 1


def write_pages(folder: Path, pods: int) -> None:
    writer = PageWriter(folder)
    for number in range(pods // objects.PODS_PER_NODE):
        writer.store("nodes", objects.node(number))
    for number in range(pods // objects.PODS_PER_APP):
        objects.add_app(writer.store, number)
    for resource in KINDS:
        writer.write_page(resource, is_last=True)

    replies: Json = {"version": {"gitVersion": "v1.34.3"}}
    for root, group, api_version in (("api", "", "v1"), ("apis", "apps", "apps/v1")):
        resources = [
            {"resource": name, "responseKind": {"kind": kind}, "verbs": ["list"]}
            | {"scope": "Cluster" if kind == "Node" else "Namespaced"}
            for name, (own_version, kind) in KINDS.items()
            if own_version == api_version
        ]
        versions = [{"version": "v1", "freshness": "Current", "resources": resources}]
        replies[root] = {
            "kind": "APIGroupDiscoveryList",
            "items": [{"metadata": {"name": group}, "versions": versions}],
        }
    for name, reply in replies.items():
        (folder / f"{name}-0.gz").write_bytes(gzip.compress(json.dumps(reply).encode()))


@contextmanager
def replaying_server(folder: Path, pods: int) -> Iterator[Path]:
    """Yields a kubeconfig."""
    write_pages(folder, pods)

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            url = urllib.parse.urlsplit(self.path)
            number = int(urllib.parse.parse_qs(url.query).get("continue", ["0"])[0])
            body = (folder / f"{Path(url.path).name}-{number}.gz").read_bytes()
            self.send_response_only(http.client.OK)
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield write_kubeconfig(folder, {"server": f"http://127.0.0.1:{server.server_port}"})
        finally:
            server.shutdown()

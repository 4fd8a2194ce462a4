"""The objects of a generated cluster.

For each 10 Pods there is a Deployment, its ReplicaSet, two old ReplicaSets and a Service; for each 50 a Node; for
each 250 a namespace. Every tenth Deployment has a gitRepo volume, and so has every old ReplicaSet.
"""

import hashlib
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]
# Takes a resource's name and an object, and returns the object as stored.
Store = Callable[[str, Json], Json]

PODS_PER_APP = 10
PODS_PER_NODE = 50
APPS_PER_NAMESPACE = 25
APPS_PER_PITFALL = 10
KINDS = {
    "deployments": ("apps/v1", "Deployment"),
    "replicasets": ("apps/v1", "ReplicaSet"),
    "pods": ("v1", "Pod"),
    "services": ("v1", "Service"),
    "nodes": ("v1", "Node"),
}
SINCE = "2026-01-01T00:00:00Z"


def api_path(resource: str, namespace: str | None = None) -> str:
    root = "/apis/apps/v1" if resource in ("deployments", "replicasets") else "/api/v1"
    return f"{root}/namespaces/{namespace}/{resource}" if namespace else f"{root}/{resource}"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def namespace_of(app: int) -> str:
    return f"team-{app // APPS_PER_NAMESPACE}"


def conditions(*types: str) -> list[Json]:
    return [{"type": name, "status": "True", "lastTransitionTime": SINCE} for name in types]


def node(number: int) -> Json:
    name = f"node-{number}"
    info = {
        "kubeletVersion": "v1.34.3",
        "containerRuntimeVersion": "containerd://2.1.4",
        "kernelVersion": "6.12.0",
        "operatingSystem": "linux",
    }
    images = [{"names": [f"example.com/app-{n}@sha256:{digest(str(n))}"], "sizeBytes": 10**8} for n in range(50)]
    return {
        "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name, "kubernetes.io/os": "linux"}},
        "status": {"conditions": conditions("Ready"), "nodeInfo": info, "images": images},
    }


def pod_spec(app: str, revision: int, *, has_git_repo: bool) -> Json:
    """With the defaults that a server fills in, so that generated pages are as large as real ones."""
    probe = {
        "httpGet": {"path": "/healthz", "port": "http", "scheme": "HTTP"},
        "timeoutSeconds": 1,
        "periodSeconds": 10,
        "successThreshold": 1,
    }
    common = {
        "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}, "limits": {"memory": "128Mi"}},
        "terminationMessagePath": "/dev/termination-log",
        "terminationMessagePolicy": "File",
        "imagePullPolicy": "IfNotPresent",
    }
    main = {
        "name": "app",
        "image": f"example.com/{app}:1.{revision}",
        "ports": [{"name": "http", "containerPort": 8080, "protocol": "TCP"}],
        "env": [{"name": f"SETTING_{n}", "value": f"{app}-value-{n}"} for n in range(8)],
        "readinessProbe": probe | {"failureThreshold": 3},
        "livenessProbe": probe | {"failureThreshold": 6},
        "volumeMounts": [{"name": "data", "mountPath": "/data"}],
    }
    source: Json = {"gitRepo": {"repository": "https://example.com/app.git"}} if has_git_repo else {"emptyDir": {}}
    return {
        "containers": [main | common, {"name": "agent", "image": "example.com/agent:2.0"} | common],
        "volumes": [{"name": "data"} | source],
        "restartPolicy": "Always",
        "terminationGracePeriodSeconds": 30,
        "dnsPolicy": "ClusterFirst",
        "securityContext": {},
        "schedulerName": "default-scheduler",
    }


def pod_status(spec: Json, name: str) -> Json:
    containers = [
        {
            "name": container["name"],
            "image": container["image"],
            "imageID": f"{container['image']}@sha256:{digest(container['image'])}",
            "containerID": f"containerd://{digest(name + container['name'])}",
            "ready": True,
            "started": True,
            "restartCount": 0,
            "state": {"running": {"startedAt": SINCE}},
        }
        for container in spec["containers"]
    ]
    return {
        "phase": "Running",
        "qosClass": "Burstable",
        "startTime": SINCE,
        "containerStatuses": containers,
        "conditions": conditions("Initialized", "Ready", "ContainersReady", "PodScheduled"),
    }


def add_app(store: Store, number: int) -> None:
    app = f"app-{number}"
    labels = {"app.kubernetes.io/name": app}

    def metadata(name: str, labels: Json, owner: Json | None = None) -> Json:
        own: Json = {"name": name, "namespace": namespace_of(number), "labels": labels}
        if owner:
            identity = {key: owner["metadata"][key] for key in ("name", "uid")}
            own["ownerReferences"] = [{"apiVersion": "apps/v1", "kind": owner["kind"], "controller": True} | identity]
        return own

    def workload(own: Json, replicas: int, spec: Json) -> Json:
        template = {"metadata": {"labels": own["labels"]}, "spec": spec}
        return {
            "metadata": own,
            "spec": {"replicas": replicas, "selector": {"matchLabels": own["labels"]}, "template": template},
            "status": dict.fromkeys(("replicas", "readyReplicas", "availableReplicas"), replicas),
        }

    ports = [{"port": 80, "targetPort": "http", "protocol": "TCP"}]
    store("services", {"metadata": metadata(app, labels), "spec": {"selector": labels, "ports": ports}})
    current = pod_spec(app, 3, has_git_repo=number % APPS_PER_PITFALL == 0)
    deployment = store("deployments", workload(metadata(app, labels), PODS_PER_APP, current))
    for revision, replicas in ((1, 0), (2, 0), (3, PODS_PER_APP)):
        spec = current if replicas else pod_spec(app, revision, has_git_repo=True)
        suffix = digest(f"{app}/{revision}")[:10]
        hashed = labels | {"pod-template-hash": suffix}
        owner = store("replicasets", workload(metadata(f"{app}-{suffix}", hashed, deployment), replicas, spec))
        for pod in range(number * PODS_PER_APP, number * PODS_PER_APP + replicas):
            name = f"{app}-{suffix}-{pod:05x}"
            placed = spec | {"nodeName": f"node-{pod // PODS_PER_NODE}"}
            store("pods", {"metadata": metadata(name, hashed, owner), "spec": placed, "status": pod_status(spec, name)})

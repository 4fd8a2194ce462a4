"""The differences between two YAML documents, and which of them an edit of a built-in rule intends."""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
ABSENT = "<absent>"
# What the edits of the built-in rules may do here: a pattern for "path: old -> new".
INTENDED = {
    "ndots": r'.*\.dnsConfig(\.options(\[\d+\])?)?: "<absent>" -> (\{"options": )?\[?\{"name": "ndots", "value": "[12]"\}\]?\}?',
    "service links": r'.*\.enableServiceLinks: ("<absent>"|"true") -> "false"',
    "DNS policy": r'.*\.dnsPolicy: ("<absent>"|"ClusterFirst") -> "ClusterFirstWithHostNet"',
    "fsGroup": r'.*\.securityContext\.fsGroupChangePolicy: "<absent>" -> "OnRootMismatch"',
    "frozen registry": r'.*: "(k8s\.gcr\.io|gcr\.io/google.containers)(.*)" -> "registry\.k8s\.io\2"',
    "Bitnami": r'.*\.image: "(.*)bitnami/(.*)" -> "\1bitnamilegacy/\2"',
    "API version": r'\.apiVersion: "(.*)/(v\d)beta\d" -> "\1/\2"',
    "path type": r'.*\.pathType: "(Prefix|Exact)" -> "ImplementationSpecific"',
    "replicas": r'\.spec\.replicas: "\d+" -> "<absent>"',
    "capability": r'.*\.capabilities\.(add|drop)\[\d+\]: "CAP_(\w+)" -> "\2"',
}


def data(node: Any) -> Any:
    """Every scalar stays a string: the server judges the types. Of two equal keys the last counts, where it stands."""
    if isinstance(node, yaml.MappingNode):
        last = {key.value: index for index, (key, _) in enumerate(node.value)}
        return {key.value: data(value) for index, (key, value) in enumerate(node.value) if last[key.value] == index}
    return [data(item) for item in node.value] if isinstance(node, yaml.SequenceNode) else node.value


def load(text: str) -> Any:
    return data(yaml.compose(text, LOADER))


def differences(old: Any, new: Any, path: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        if [key for key in old if key in new] != [key for key in new if key in old]:
            yield f"{path}: reordered"
        for key in old | new:
            yield from differences(old.get(key, ABSENT), new.get(key, ABSENT), f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) <= len(new):
        for index, item in enumerate(new):
            yield from differences(old[index] if index < len(old) else ABSENT, item, f"{path}[{index}]")
    elif old != new:
        yield f"{path}: {json.dumps(old)} -> {json.dumps(new)}"


def intent(difference: str) -> str | None:
    return next((name for name, pattern in INTENDED.items() if re.fullmatch(pattern, difference)), None)

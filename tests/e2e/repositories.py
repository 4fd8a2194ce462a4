"""Writable copies of other people's repositories."""

import shutil
from pathlib import Path

GITOPS = {
    "flux-example": ["corpus/flux2-kustomize-helm-example"],
    "k8s-gitops": ["corpus/k8s-gitops", "gitops/k8s-gitops-setup"],
    "k8s-gitops-alone": ["corpus/k8s-gitops"],
    "homelab": ["gitops/homelab"],
}


def copy(source: Path, target: Path) -> Path:
    shutil.copytree(source, target, symlinks=True, copy_function=shutil.copyfile, dirs_exist_ok=True)
    for folder in [target, *target.rglob("*/")]:
        folder.chmod(0o755)
    return target


def copy_gitops(shared: Path, scratch: Path) -> list[Path]:
    """Put together as SHARED/gitops/SOURCES.md says."""
    for name, parts in GITOPS.items():
        for part in parts:
            copy(shared / part, scratch / name)
    return [scratch / name for name in GITOPS]

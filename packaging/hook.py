"""The build backend of pyproject.toml: an empty wheel that depends on the release's wheel for this machine.

The dependency is a URL and no name, so pip asks no package index, where anyone could take the name.
"""

from __future__ import annotations

import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import wheels

VARIABLE = "KUBECTL_PITFALLS_RELEASE"
ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
# https://host/path, ssh://git@host:22/path or git@host:path, without the user and the password.
WEB_REMOTE = r"(https?)://(?:[^/]*@)?([^/]+)/(.+?)(?:\.git)?/?"
SSH_REMOTE = r"(?:ssh://)?[^/]*@([^/:]+)(?::\d+/|[:/])(.+?)(?:\.git)?/?"


def release_of(remote: str) -> str:
    """The URL or folder that holds the files of this version's release."""
    release = f"releases/download/v{wheels.VERSION}"
    if web := re.fullmatch(WEB_REMOTE, remote):
        return f"{web[1]}://{web[2]}/{web[3]}/{release}"
    if ssh := re.fullmatch(SSH_REMOTE, remote):
        return f"https://{ssh[1]}/{ssh[2]}/{release}"
    return str(Path(remote.removeprefix("file://"), "target/dist"))


def origin() -> str:
    """Where pre-commit cloned this from."""
    command = ["git", "-C", str(wheels.REPOSITORY), "config", "remote.origin.url"]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()


def wheel_url() -> str:
    machine = platform.machine().lower()
    this_platform = f"{platform.system().lower()}-{ARCHITECTURES.get(machine, machine)}"
    if this_platform not in wheels.PLATFORM_TAGS:
        sys.exit(f"No wheel is released for {this_platform}. The hook `kubectl-pitfalls` builds from source.")
    name = wheels.file_name("kubectl-pitfalls", wheels.PLATFORM_TAGS[this_platform])
    release = os.environ.get(VARIABLE) or release_of(origin())
    if "://" in release:
        return f"{release.rstrip('/')}/{name}"
    if not Path(release, name).is_file():
        sys.exit(f"{release} holds no {name}. Run scripts/package, or set {VARIABLE} to a release's URL or folder.")
    return Path(release, name).resolve().as_uri()


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    requirement = f"Requires-Dist: kubectl-pitfalls @ {wheel_url()}\n"
    return wheels.write(Path(wheel_directory), "kubectl-pitfalls-hook", "any", [], requirement)

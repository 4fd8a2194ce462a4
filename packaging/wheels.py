"""Packs one platform's binaries as a wheel: wheels.py PLATFORM BINARIES_FOLDER OUTPUT_FOLDER

It needs only Python's standard library, so that installing the hook fetches nothing but the release.
"""

from __future__ import annotations

import base64
import hashlib
import re
import stat
import sys
import zipfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
VERSION: str = re.findall(r'(?m)^version = "(.*)"', (REPOSITORY / "Cargo.toml").read_text(encoding="utf-8"))[0]
# A release's Linux binaries are static, so they run with glibc and with musl.
PLATFORM_TAGS = {
    "linux-amd64": "manylinux2014_x86_64.musllinux_1_1_x86_64",
    "linux-arm64": "manylinux2014_aarch64.musllinux_1_1_aarch64",
    "darwin-amd64": "macosx_10_12_x86_64",
    "darwin-arm64": "macosx_11_0_arm64",
    "windows-amd64": "win_amd64",
}


def stem(project: str) -> str:
    """A hyphen separates the parts of a wheel's name, so no part holds one."""
    return f"{project.replace('-', '_')}-{VERSION.replace('-', '')}"


def file_name(project: str, platform_tag: str) -> str:
    return f"{stem(project)}-py3-none-{platform_tag}.whl"


def write(folder: Path, project: str, platform_tag: str, programs: list[Path], metadata: str = "") -> str:
    """Returns the wheel's file name. pip puts the programs on the environment's PATH."""
    info = f"{stem(project)}.dist-info"
    tags = "".join(f"Tag: py3-none-{tag}\n" for tag in platform_tag.split("."))
    files = {f"{stem(project)}.data/scripts/{program.name}": program.read_bytes() for program in programs} | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {project}\nVersion: {VERSION}\n{metadata}".encode(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: {project}\nRoot-Is-Purelib: false\n{tags}".encode(),
        f"{info}/LICENSE": (REPOSITORY / "LICENSE").read_bytes(),
    }
    record = "".join(f"{path},sha256={digest(content)},{len(content)}\n" for path, content in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    with zipfile.ZipFile(folder / file_name(project, platform_tag), "w") as wheel:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (stat.S_IFREG | (0o644 if path.startswith(info) else 0o755)) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return file_name(project, platform_tag)


def digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()


if __name__ == "__main__":
    platform, binaries, output = sys.argv[1:]
    if platform not in PLATFORM_TAGS:
        sys.exit(f"wheels.py: no wheel tag is known for {platform}")
    programs = sorted(Path(binaries).glob("kubectl*"))
    print(write(Path(output), "kubectl-pitfalls", PLATFORM_TAGS[platform], programs, "License: Apache-2.0\n"))

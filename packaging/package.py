"""Hands the programs in target/wheels on to dist and to npm, so that each target is compiled once."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
WHEELS = ROOT / "target/wheels"
NO_OWNER = "__OWNER__"


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads((ROOT / name).read_text(encoding="utf-8"))


CRATE = read_toml("Cargo.toml")["package"]
DIST = read_toml("dist-workspace.toml")


@dataclass(frozen=True)
class System:
    """One target, as a wheel's name and as npm call it."""

    wheel_tag: str
    os: str
    cpu: str

    @property
    def program(self) -> str:
        return "vaulthook.exe" if self.os == "win32" else "vaulthook"

    @property
    def npm_name(self) -> str:
        return f"vaulthook-{self.os}-{self.cpu}"

    def wheel(self) -> Path | None:
        # A wheel spells a prerelease in another way than Cargo does.
        version = CRATE["version"].partition("-")[0]
        found = sorted(WHEELS.glob(f"vaulthook-{version}[!0-9]*-{self.wheel_tag}.whl"))
        if len(found) > 1:
            sys.exit(f"keep only one of these wheels: {', '.join(map(str, found))}")
        return found[0] if found else None


SYSTEMS = {
    "aarch64-apple-darwin": System("macosx_*_arm64", "darwin", "arm64"),
    "aarch64-unknown-linux-gnu": System("*linux*_aarch64", "linux", "arm64"),
    "x86_64-apple-darwin": System("macosx_*_x86_64", "darwin", "x64"),
    "x86_64-pc-windows-msvc": System("win_amd64", "win32", "x64"),
    "x86_64-unknown-linux-gnu": System("*linux*_x86_64", "linux", "x64"),
}


def extract(wheel: Path, program: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if name.endswith(f".data/scripts/{program.name}")]
        if len(names) != 1:
            sys.exit(f"{wheel} does not hold {program.name}; build it again with maturin")
        program.parent.mkdir(parents=True, exist_ok=True)
        program.write_bytes(archive.read(names[0]))
    program.chmod(0o755)


def unpack() -> None:
    """Put the program for CARGO_DIST_TARGET where dist looks for it."""
    target = os.environ.get("CARGO_DIST_TARGET", "")
    if target not in SYSTEMS:
        sys.exit(f"set CARGO_DIST_TARGET to one of {', '.join(SYSTEMS)}")
    wheel = SYSTEMS[target].wheel()
    if wheel is None:
        sys.exit(f"{WHEELS} has no wheel of {CRATE['version']} for {target}; build it with maturin")
    extract(wheel, ROOT / DIST["package"]["out-dir"] / SYSTEMS[target].program)


def npm_pack(folder: Path, fields: dict[str, object], destination: Path) -> None:
    manifest = {key: CRATE[key] for key in ("name", "version", "description", "license")} | fields
    repository = DIST["package"]["repository"]
    if NO_OWNER not in repository:
        manifest["repository"] = {"type": "git", "url": f"git+{repository}.git"}
    (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    shutil.copy(ROOT / "LICENSE", folder)
    npm = shutil.which("npm") or sys.exit("npm is not on the PATH; install Node.js")
    subprocess.run([npm, "pack", "--loglevel=warn", "--pack-destination", destination], cwd=folder, check=True)


def npm() -> None:
    """Make in target/npm a package for each wheel, and the main package, which depends on those."""
    wheels = {system: wheel for system in SYSTEMS.values() if (wheel := system.wheel())}
    if not wheels:
        sys.exit(f"{WHEELS} has no wheel of {CRATE['version']}; build one with maturin")
    destination = ROOT / "target/npm"
    if destination.exists():
        shutil.rmtree(destination)
    destination.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        for system, wheel in wheels.items():
            folder = Path(scratch, system.npm_name)
            extract(wheel, folder / "bin" / system.program)
            fields: dict[str, object] = {
                "name": system.npm_name,
                "description": f"The vaulthook program for {system.os} on {system.cpu}",
                "os": [system.os],
                "cpu": [system.cpu],
                # Yarn would leave the program inside a zip file.
                "preferUnplugged": True,
            }
            if system.os == "linux":
                fields["libc"] = ["glibc"]
            npm_pack(folder, fields, destination)

        folder = Path(scratch, "vaulthook")
        folder.mkdir()
        shutil.copy(ROOT / "packaging/launcher.js", folder)
        shutil.copy(ROOT / "README.md", folder)
        fields = {
            "keywords": CRATE["keywords"],
            "type": "module",
            "bin": {"vaulthook": "launcher.js"},
            "engines": {"node": ">=18"},
            "optionalDependencies": {system.npm_name: CRATE["version"] for system in wheels},
        }
        npm_pack(folder, fields, destination)


def check() -> None:
    """Fail if dist's settings disagree with Cargo's, or with the targets here."""
    for key in ("name", "version", "description", "license"):
        if DIST["package"][key] != CRATE[key]:
            sys.exit(f'set {key} = "{CRATE[key]}" in dist-workspace.toml, as it is in Cargo.toml')
    if sorted(DIST["dist"]["targets"]) != sorted(SYSTEMS):
        sys.exit("the targets in dist-workspace.toml and SYSTEMS in packaging/package.py differ")


def check_release() -> None:
    """Fail unless GitHub runs this for the crate's version, in the repository that the installers name."""
    check()
    tag = os.environ["GITHUB_REF_NAME"]
    if tag != f"v{CRATE['version']}":
        sys.exit(f"the tag is {tag}, but the version in Cargo.toml needs v{CRATE['version']}")
    here = f"{os.environ['GITHUB_SERVER_URL']}/{os.environ['GITHUB_REPOSITORY']}"
    if DIST["package"]["repository"] != here:
        sys.exit(
            f"the installers would download from {DIST['package']['repository']}, which is not this repository; "
            f'set repository = "{here}" in dist-workspace.toml'
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for run in (unpack, npm, check, check_release):
        commands.add_parser(run.__name__.replace("_", "-"), help=run.__doc__).set_defaults(run=run)
    parser.parse_args().run()


if __name__ == "__main__":
    main()

"""Puts the extension and the command, which cmd/release compiles, into the wheel."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from pathlib import Path

from setuptools import Command, setup
from setuptools.command.build_py import build_py

HERE = Path(__file__).resolve().parent


def compile_binaries() -> Path:
    """Builds for this machine, as `pip install` from a checkout or a git URL must."""
    if not shutil.which("go"):
        raise SystemExit("building canonurl from source needs Go and a C compiler; a released wheel needs neither")
    folder = HERE / "build" / "binaries"
    subprocess.run(["go", "run", "./cmd/release", "--unpacked", "--out", folder], cwd=HERE.parents[2], check=True)
    return folder


binaries = Path(os.environ.get("CANONURL_BINARIES") or compile_binaries())
manifest = json.loads((binaries / "manifest.json").read_text())


class BuildPackage(build_py):
    def run(self) -> None:
        super().run()
        for name in manifest["extension"], "NOTICES.txt":
            self.copy_file(str(binaries / name), str(Path(self.build_lib, "canonurl")))


class BuildScripts(Command):
    """Copies the command as it is. The standard step takes every script for Python source."""

    def initialize_options(self) -> None:
        self.build_dir: str | None = None

    def finalize_options(self) -> None:
        self.set_undefined_options("build", ("build_scripts", "build_dir"))

    def get_source_files(self) -> list[str]:
        return []

    def run(self) -> None:
        folder = str(self.build_dir)
        self.mkpath(folder)
        self.copy_file(str(binaries / manifest["command"]), folder)


setup(
    version=manifest["version"],
    scripts=[manifest["command"]],
    cmdclass={"build_py": BuildPackage, "build_scripts": BuildScripts},
    options={"bdist_wheel": {"plat_name": manifest["wheel_platform"]}},
)

"""A copy of simgpu that is installed, as a user has it."""

import os
import shlex
import shutil
from pathlib import Path

from harness.command import ROOT
from harness.shell import output

CONSUMER = ROOT / "examples" / "consumer"


class Installed:
    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix
        self.variables = {
            "PKG_CONFIG_PATH": next(prefix.rglob("simgpu.pc")).parent,
            "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
        }

    def build(self, source: Path, *flags: str) -> Path:
        own = shlex.split(output("pkg-config", "--cflags", "--libs", "simgpu", cwd=None, **self.variables))
        output("c++", "-std=c++20", source.name, "-o", source.stem, *own, *flags, cwd=source.parent)
        return source.with_suffix("")

    def check_with_cmake(self, folder: Path) -> None:
        output("cmake", "-G", "Ninja", "-S", CONSUMER, "-B", folder, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        output("cmake", "--build", folder)
        assert "100% tests passed" in output("ctest", "--test-dir", folder)


def install_and_move(build: object, folder: Path) -> Installed:
    output("meson", "install", "-C", build, "--no-rebuild", "--destdir", folder / "stage")
    return Installed(next((folder / "stage").rglob("bin/simgpu")).parents[1].rename(folder / "moved"))


def commit_sources(folder: Path) -> None:
    """Makes a git repository there with the sources as they are now."""
    ignored = shutil.ignore_patterns(".git", "__pycache__", ".*_cache")
    folder.mkdir()
    for entry in ROOT.iterdir():
        if entry.is_file():
            shutil.copy(entry, folder)
        elif not entry.name.startswith((".", "build")):
            shutil.copytree(entry, folder / entry.name, ignore=ignored)
    for words in ("init -b main", "add .", "-c user.name=test -c user.email=test@localhost commit -m Start"):
        output("git", *words.split(), cwd=folder)

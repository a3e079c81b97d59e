"""Runs programs as a user's shell would."""

import os
import re
import subprocess
from pathlib import Path

# The linker warns of the C functions that a sanitizer's runtime intercepts.
LINKER_ON_SANITIZER = re.compile(r"^.*lib[at]san\.so.*: warning: .*\n", re.MULTILINE)


def sanitizer_for(program: object) -> dict[str, str]:
    """Under tools/sanitize.sh, loads the runtime before a program under test. Build tools go by their bare names,
    but for NVIDIA's compiler, which crashes with it. Leaks are left to the suites in C++, since the check cannot see
    into the memory of a program that was built without it, and a build tool may start one."""
    runtime = os.environ.get("SIMGPU_TEST_PRELOAD")
    if not runtime:
        return {}
    address = os.environ["ASAN_OPTIONS"] + ":detect_leaks=0"
    if not Path(str(program)).is_absolute() or Path(str(program)).name == "nvcc":
        return {"ASAN_OPTIONS": address}
    return {
        "LD_PRELOAD": runtime,
        "ASAN_OPTIONS": address + ":handle_segv=0",
        "TSAN_OPTIONS": os.environ["TSAN_OPTIONS"] + ":handle_segv=0",
    }


def run(*command: object, cwd: object = None, **variables: object) -> subprocess.CompletedProcess[str]:
    # Meson points the library path at the build under test.
    environment = os.environ | {"LD_LIBRARY_PATH": ""} | sanitizer_for(command[0])
    environment |= {name: str(value) for name, value in variables.items()}
    folder = None if cwd is None else str(cwd)
    done = subprocess.run(
        list(map(str, command)), cwd=folder, env=environment, capture_output=True, text=True, check=False, timeout=900
    )
    done.stderr = LINKER_ON_SANITIZER.sub("", done.stderr)
    return done


def output(*command: object, cwd: object = None, **variables: object) -> str:
    done = run(*command, cwd=cwd, **variables)
    if done.returncode != 0:
        raise AssertionError(done.stdout + done.stderr)
    return done.stdout


def quick_compiler(folder: Path) -> Path:
    """A C++ compiler that does not optimise, whatever its flags, for the tests that build the library again."""
    compiler = folder / "quick-c++"
    compiler.write_text('#!/bin/sh\nexec c++ "$@" -O0 -g0\n')
    compiler.chmod(0o700)
    return compiler

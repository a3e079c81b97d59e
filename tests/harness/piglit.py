"""Runs the OpenCL tests of Debian's piglit under `simgpu check --checks bounds`, and lists those that do not pass."""

import os
import re
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.command import SIMGPU
from harness.shell import sanitizer_for


def all_tests() -> list[list[Path]]:
    root = next(Path("/usr/lib").glob("*/piglit"))
    files = [
        file for folder in ("tests/cl/program", "generated_tests/cl") for file in sorted((root / folder).rglob("*"))
    ]
    kernels = [file for file in files if file.suffix in (".cl", ".program_test") and "[config]" in file.read_text()]
    programs = [file for pattern in ("cl-api-*", "cl-custom-*") for file in sorted((root / "bin").glob(pattern))]
    return [[root / "bin" / "cl-program-tester", file] for file in kernels] + [[file] for file in programs]


def result_of(test: list[Path]) -> str:
    command = [SIMGPU, "check", "--checks", "bounds", "--", *map(str, test)]
    settings = os.environ | sanitizer_for(SIMGPU)
    done = subprocess.run(
        command, env=settings, capture_output=True, text=True, errors="replace", timeout=600, check=False
    )
    return str((re.findall(r'PIGLIT: \{"result": "(\w+)"', done.stdout) or ["crash"])[-1])


def main() -> None:
    tests = all_tests()
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(result_of, tests))
    for test, result in zip(tests, results, strict=True):
        if result != "pass":
            print(f"{result}: {test[-1].name}")
    print(f"of {len(tests)}:", dict(Counter(results)))


if __name__ == "__main__":
    main()

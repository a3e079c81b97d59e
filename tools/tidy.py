"""Runs clang-tidy on the given sources, with those of one folder and one target as one unit.

Nearly all of clang-tidy's time goes to the headers of LLVM, Boost and the standard library, so this is several times as
fast as a run for each file. It needs the private names in a folder's sources to differ.

The first argument names build folders that lie side by side, with colons between. A source gets the flags of the first
that builds it.
"""

import json
import os
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# The flags under which these sources show the code that only a port compiles.
OTHER_PORTS = {
    "lib/compiler/llvm_version.cpp": ("-isystem", "/usr/lib/llvm-22/include"),
    "sim/host/store_trace_aarch64.cpp": ("--target=aarch64-linux-gnu",),
    "sim/host/tripwire_aarch64.cpp": ("--target=aarch64-linux-gnu",),
}


def flags_of(command: str) -> tuple[str, ...]:
    words = shlex.split(command)
    return tuple(words[next(i for i, word in enumerate(words) if word.startswith("-")) : words.index("-MD")])


def main() -> int:
    builds = [Path(name).resolve() for name in sys.argv[1].split(os.pathsep)]
    build = builds[0]
    flags = {
        (each / entry["file"]).resolve(): flags_of(entry["command"])
        for each in reversed(builds)
        for entry in json.loads((each / "compile_commands.json").read_text())
    }
    units: dict[tuple[object, tuple[str, ...]], list[Path]] = defaultdict(list)
    for source in sorted(map(Path, sys.argv[2:])):
        # A source that only another configuration builds is checked alone, with a neighbour's flags.
        own = flags.get(source.resolve())
        neighbours = (theirs for other, theirs in flags.items() if other.parent == source.resolve().parent)
        units[source.parent.parts[:2] if own else source, own or next(neighbours)].append(source.resolve())
    for name, first in OTHER_PORTS.items():
        source = Path(name)
        usual = next(theirs for other, theirs in flags.items() if other.parent == source.resolve().parent)
        units.pop((source, usual), None)
        units[source, first + flags.get(source.resolve(), usual)] = [source.resolve()]
    configuration = Path(".clang-tidy").resolve()

    def check(number: int, key: tuple[object, tuple[str, ...]]) -> int:
        unit = build / f"unit_{number}.cpp"
        unit.write_text("".join(f'#include "{source}"\n' for source in units[key]))
        command = ["clang-tidy-22", "--quiet", f"--config-file={configuration}", str(unit), "--", *key[1]]
        return subprocess.run([*command, "-fno-caret-diagnostics"], cwd=build, check=False).returncode

    largest_first = sorted(units, key=lambda key: -len(units[key]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return int(any(list(pool.map(check, range(len(units)), largest_first))))


if __name__ == "__main__":
    sys.exit(main())

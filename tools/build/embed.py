"""Writes the C++ files that the build generates."""

import argparse
import hashlib
from pathlib import Path


def string_literal(data: bytes) -> str:
    escapes = [chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}" for byte in range(256)]
    lines = ("".join(escapes[byte] for byte in data[start : start + 120]) for start in range(0, len(data), 120))
    return "\n".join(f'"{line}"' for line in lines) or '""'


def embedded_files(function: str, root: Path | None, files: list[Path]) -> str:
    entries = []
    for file in files:
        name = file.resolve().relative_to(root.resolve()) if root else file.name
        data = file.read_bytes()
        entries.append(f'{{"{name}", {{{string_literal(data)}, {len(data)}}}}},')
    body = "\n".join(entries)
    return f"""#include "module/embedded.hpp"
#pragma GCC diagnostic ignored "-Woverlength-strings"
namespace simgpu::embedded {{
std::span<const File> {function}() {{
  static constexpr File files[] = {{{body}}};
  return files;
}}
}}
"""


def fingerprint(files: list[Path]) -> str:
    digests = sorted(hashlib.sha256(file.read_bytes()).hexdigest() for file in files)
    digest = hashlib.sha256("".join(digests).encode()).hexdigest()
    return f"""#include "module/digest.hpp"
std::string_view simgpu::build_fingerprint() {{ return "{digest}"; }}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("function", help='"fingerprint", or the function that is to return the files')
    parser.add_argument("output", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--root", type=Path, help="name each file by its path from here")
    options = parser.parse_args()
    if options.function == "fingerprint":
        options.output.write_text(fingerprint(options.files))
    else:
        options.output.write_text(embedded_files(options.function, options.root, options.files))


if __name__ == "__main__":
    main()

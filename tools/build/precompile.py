"""Precompiles what every CUDA source includes, for the default build options.

The flags are those of lib/compiler/clang/clang.cpp. Clang refuses the result under others, and simgpu then does without
it, as it does if the output is empty because the headers do not compile for this machine.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

FLAGS = """
    -x cuda --cuda-device-only -nocudainc -nocudalib --cuda-path=/nonexistent --cuda-gpu-arch=sm_90
    --cuda-feature=+ptx80 --cuda-noopt-device-debug -std=c++17 -ffp-contract=fast -Wno-c++11-narrowing
    -ftemplate-depth=1024 -isystem /simgpu/cuda -include simgpu/prelude.h -O2 -g -fno-finite-loops
    -Xclang -fcuda-allow-variadic-functions -Xclang -emit-pch -Xclang -fno-pch-timestamp -fpch-instantiate-templates -S
"""


def main(clang: str, headers: str, output: str) -> None:
    folder = {"type": "directory-remap", "name": "/simgpu/cuda", "external-contents": headers}
    target = Path(output).resolve()
    with tempfile.NamedTemporaryFile("w") as overlay:
        json.dump({"version": 0, "use-external-names": False, "roots": [folder]}, overlay)
        overlay.flush()
        command = [clang, *FLAGS.split(), "-ivfsoverlay", overlay.name, "-o", str(target), "/dev/null"]
        if subprocess.run(command, cwd="/", env={}, check=False).returncode != 0:
            target.write_bytes(b"")


if __name__ == "__main__":
    main(*sys.argv[1:])

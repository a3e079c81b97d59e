"""NVIDIA's compiler and the Python packages that tools/test.sh installs beside the build."""

import dataclasses
import os
import re
import sysconfig
import tempfile
from pathlib import Path

from harness.casefile import Case
from harness.command import ROOT
from harness.shell import output

PACKAGES = Path(os.environ.get("SIMGPU_TEST_BUILD", ROOT / "build")) / "gpu_packages"
PYTHON = PACKAGES / "bin" / "python"
TOOLKIT = Path(sysconfig.get_path("purelib", "venv", {"base": PACKAGES})) / "nvidia" / "cu13"
NVCC = TOOLKIT / "bin" / "nvcc"
# The package has the runtime only under its soname.
SHARED_RUNTIME = ["-cudart", "none", f"-L{TOOLKIT / 'lib'}", "-Xlinker", "-l:libcudart.so.13"]


def as_ptx(case: Case, *flags: str) -> Case:
    """The same launch, of what nvcc makes of the case's source."""
    with tempfile.TemporaryDirectory() as name:
        source = Path(name) / "case.cu"
        # Taking the kernel's address instantiates it where it is a template.
        source.write_text(f"{case.source}\nauto* kernel_address = &{case.kernel};\n")
        text = output(NVCC, "-ptx", "-lineinfo", "-arch=sm_90", "-w", *flags, *case.defines, source, "-o", "-")
    plain = case.kernel.split("<")[0].split("::")[-1]
    entries = re.findall(r"\.entry (\w+)", text)
    entry = next(each for each in entries if each == plain or f"{len(plain)}{plain}" in each)
    return dataclasses.replace(case, path=case.path.with_suffix(".ptx"), source=text, kernel=entry, defines=[])

"""Which folder may include what."""

import re
from fnmatch import fnmatch

import pytest

from harness.command import ROOT

# Core's headers that know nothing of devices and handles.
VALUES = [
    f"core/{name}.hpp"
    for name in (
        "arithmetic",
        "box",
        "call_site",
        "environment",
        "fail",
        "files",
        "limits",
        "signature",
        "source",
        "text",
        "wording",
    )
]
MAY_USE = {
    "lib/include": [],
    "lib/core": ["core/*"],
    "lib/core/backends.cpp": ["core/*", "*/open.hpp"],
    "lib/module": [*VALUES, "module/*"],
    "lib/compiler": [*VALUES, "module/*", "compiler/*"],
    "lib/compiler/module_programs.cpp": ["core/*", "module/*", "compiler/compiler.hpp"],
    "lib/algorithms": [*VALUES, "algorithms/*", "module/embedded.hpp", "module/workspace.hpp"],
    "lib/report": ["core/wording.hpp", "report/*"],
    "sim/checks": [*VALUES, "checks/*"],
    "sim/runtime": [*VALUES, "core/backend.hpp", "module/encoding.hpp", "checks/*", "runtime/*"],
    # The code that they make must agree with the runtime and the checks on these.
    "sim/passes": [
        *VALUES,
        *("module/*", "compiler/*", "passes/*", "runtime/abi.hpp", "runtime/image.hpp", "runtime/services.hpp"),
        *("checks/pages.hpp", "checks/selection.hpp", "checks/site.hpp", "checks/stamp.hpp", "checks/sync_operation.h"),
    ],
    "sim/device": ["core/*", "module/*", "compiler/compiler.hpp", "checks/*", "device/*", "passes/*", "runtime/*"],
    "sim/dropin": ["core/*", "module/*", "compiler/*", "report/*", "device/low_level.hpp", "dropin/*"],
    "backends/cuda": ["core/*", "module/*", "compiler/compiler.hpp", "cuda/*"],
    "backends/opencl": ["core/*", "module/*", "compiler/compiler.hpp", "opencl/*"],
    "tools/command": [*VALUES, "report/*", "module/workspace.hpp", "cc/cc.hpp"],
    "tools/command/cc": [*VALUES, "module/*", "compiler/*", "passes/build.hpp", "../*"],
}
SOURCES = {
    str(path.relative_to(ROOT)): path.read_text()
    for folder in ("lib", "sim", "backends", "tools/command")
    for path in (ROOT / folder).rglob("*.[ch]pp")
}


def test_each_file_includes_only_what_its_folder_may_use():
    def allowed(file):
        return MAY_USE[max((place for place in MAY_USE if f"{file}/".startswith(f"{place}/")), key=len)]

    wrong = [
        (file, header)
        for file, text in SOURCES.items()
        for header in re.findall(r'^#include "(.*/.*)"', text, re.MULTILINE)
        if not any(fnmatch(header, pattern) for pattern in allowed(file))
    ]
    assert not wrong


@pytest.mark.parametrize(
    ("library", "places"),
    [
        ("llvm", ("lib/compiler/", "sim/passes/")),
        ("CL", ("backends/opencl/", "sim/dropin/opencl/", "lib/include/simgpu/opencl.hpp")),
    ],
)
def test_a_library_stays_in_its_folders(library, places):
    assert not [
        file for file, text in SOURCES.items() if f"#include <{library}/" in text and not file.startswith(places)
    ]

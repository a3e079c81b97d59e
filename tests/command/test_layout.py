"""Which folder may include what."""

import re
from fnmatch import fnmatch

import pytest

from harness.command import ROOT

# The utilities, and core's headers that know nothing of devices and handles.
VALUES = [
    "support/*",
    *(
        f"core/{name}.hpp"
        for name in (
            "box",
            "call_site",
            "cost_fields",
            "finding_identity",
            "opencl_features",
            "poison",
            "signature",
            "source",
            "wording",
        )
    ),
]
CORE = ["support/*", "core/*"]
MAY_USE = {
    "lib/include": [],
    "lib/support": ["support/*"],
    "lib/core": CORE,
    "lib/core/backends.cpp": [*CORE, "*/open.hpp"],
    "lib/ptx": [*VALUES, "ptx/*"],
    "lib/module": [*VALUES, "module/*"],
    "lib/compiler": [*VALUES, "module/*", "ptx/*", "compiler/*", "abi/sync_operation.h", "abi/image_fields.h"],
    "lib/compiler/module_programs.cpp": [*CORE, "module/*", "compiler/compiler.hpp"],
    "lib/algorithms": [*VALUES, "algorithms/*", "module/embedded.hpp", "module/workspace.hpp"],
    "lib/algorithms/bad_indices.hpp": [*CORE],
    "lib/report": [*VALUES, "module/digest.hpp", "module/measure_map.hpp", "report/*"],
    "sim/abi": [*VALUES, "module/measure_*.hpp", "abi/*", "memory/pages.hpp"],
    "sim/checks": [*VALUES, "abi/*", "checks/*", "host/stack_trace.hpp", "memory/pages.hpp"],
    "sim/host": [
        *VALUES,
        "checks/byte_ranges.hpp",
        "compiler/host_instructions.hpp",
        "compiler/host_lines.hpp",
        "host/*",
    ],
    "sim/memory": [
        *VALUES,
        "core/backend.hpp",
        "abi/*",
        "checks/*",
        "memory/*",
        "runtime/job.hpp",
        "runtime/prepare_allocations.hpp",
    ],
    "sim/runtime": [
        *VALUES,
        *("core/backend.hpp", "module/measure_map.hpp", "abi/*", "checks/*", "host/own_work.hpp", "memory/*"),
        "runtime/*",
    ],
    "sim/passes": [*VALUES, "module/*", "compiler/*", "abi/*", "passes/*", "jit/build.hpp", "memory/pages.hpp"],
    "sim/jit": [
        *VALUES,
        *("module/*", "compiler/*", "abi/*", "passes/*", "jit/*"),
        *("checks/selection.hpp", "runtime/service_addresses.hpp"),
    ],
    "sim/device": [
        *CORE,
        *("module/*", "compiler/compiler.hpp", "abi/*", "checks/*", "device/*", "jit/*", "memory/*", "runtime/*"),
        *("host/*", "report/*"),
    ],
    "sim/queries": [*CORE, "abi/mailbox.hpp", "compiler/spirv.hpp", "queries/*"],
    "sim/dropin": [
        *CORE,
        *("module/*", "compiler/*", "report/*", "host/*", "dropin/common/*"),
        *("abi/addresses.hpp", "abi/texel_format.hpp", "device/forbidden_bytes.hpp", "device/low_level.hpp"),
    ],
    "backends/cuda": [*CORE, "module/*", "ptx/*", "compiler/compiler.hpp", "cuda/*"],
    "backends/opencl": [*CORE, "module/*", "compiler/compiler.hpp", "opencl/*"],
    "tools/command": [
        *VALUES,
        *("core/state.hpp", "compiler/opencl_options.hpp", "module/cache.hpp", "module/workspace.hpp"),
        *("module/digest.hpp", "report/*", "cc/cc.hpp", "cc/toolkit.hpp", "page/page.hpp"),
    ],
    "tools/command/page": [*VALUES, "module/embedded.hpp", "report/*", "../*"],
    "tools/command/cc": [*VALUES, "module/*", "compiler/*", "jit/build.hpp", "../*"],
}
MAY_USE["sim/dropin/opencl"] = [*MAY_USE["sim/dropin"], "dropin/opencl/*", "queries/answers.hpp"]
MAY_USE["sim/dropin/cuda"] = [*MAY_USE["sim/dropin"], "dropin/cuda/*"]
MAY_USE["sim/dropin/cuda/objects"] = [*MAY_USE["sim/dropin"], "dropin/cuda/objects/*"]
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
        ("llvm", ("lib/compiler/", "sim/passes/", "sim/jit/")),
        ("CL", ("backends/opencl/", "sim/dropin/opencl/", "sim/queries/", "lib/include/simgpu/opencl.hpp")),
    ],
)
def test_a_library_stays_in_its_folders(library, places):
    assert not [
        file for file, text in SOURCES.items() if f"#include <{library}/" in text and not file.startswith(places)
    ]

"""Runs the fuzz targets of a build that has -Dfuzz=true. It ends with the count of those that passed and failed."""

import argparse
import io
import json
import os
import shutil
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

MODULES = Path(__file__).resolve().parents[1] / "tests" / "modules"
# Inputs that have made a target fail, each named after that target.
FOUND = Path(__file__).with_name("found")
PROFILE = {
    "name": "a GPU",
    "vendor": "a vendor",
    "architecture": "sm_80",
    "has_doubles": True,
    "max_group_shape": [8, 8, 8],
    "max_grid_shape": [9, 9, 9],
    **dict.fromkeys(("compute_units", "max_group_size", "resident_items_per_unit", "resident_groups_per_unit"), 8),
    **dict.fromkeys(("base_alignment", "max_allocation_bytes"), 256),
    **{f"{space}_memory_bytes": 4096 for space in ("global", "constant", "local", "shared", "private")},
}
PTX = b""".version 8.0
.target sm_80
.address_size 64
.file 1 "k.cu"
.const .align 4 .u32 table[2] = {1, 2};
.func (.param .b32 out) twice(.param .b32 in) { .reg .b32 %r; ld.param.b32 %r, [in]; st.param.b32 [out], %r; ret; }
.visible .entry k(.param .u64 cells) .maxntid 32, 1, 1 {
  .shared .align 4 .b8 tile[16];
  .reg .pred %p; .reg .b32 %r<3>; .reg .b64 %rd<2>; .reg .f32 %f<2>;
  .loc 1 2 3
  ld.param.u64 %rd0, [cells];
again:
  ld.global.v2.f32 {%f0, %f1}, [%rd0+8];
  fma.rn.f32 %f0, %f0, %f1, 0f3F800000;
  atom.shared.add.u32 %r1, [tile+4], 1;
  shfl.sync.bfly.b32 %r2|%p, %r1, 1, 31, -1;
  { .param .b32 a; .param .b32 b; st.param.b32 [a], %r2; call (b), twice, (a); ld.param.b32 %r0, [b]; }
  @!%p bra again;
  ret;
}"""


def as_fat_binary(payload: bytes, flags: int) -> bytes:
    entry = struct.pack("<HHIQII4xI8xQ8xQ", 1, 1, 64, len(payload), len(payload), 0, 90, flags, 8) + payload
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entry)) + entry


def as_npy(array: np.ndarray, version: int) -> bytes:  # type: ignore[type-arg]
    file = io.BytesIO()
    np.lib.format.write_array(file, array, (version, 0))  # type: ignore[no-untyped-call]
    return file.getvalue()


def first_inputs(target: str, cache: Path) -> list[bytes]:
    """A frame's first line and a digest of 32 digits come before what is parsed."""
    stored = [path.read_bytes() for path in sorted(MODULES.glob("*_1.*")) if path.suffix != ".o"]
    return {
        "npy": [as_npy(np.arange(6, dtype=">i2").reshape(2, 3).T, 1), as_npy(np.ones(2, "c8"), 3)],
        "words": [
            b"f32:8=iota\nf16=1e3\nlocal:4\ni8:2=0x7\n4,5,6",
            b"-gencode\narch=compute_80,code=sm_80\n-Xcompiler=-Ia,-DB\n-std=c++17\n-O2\n-lm\na.cu",
            b"-D 'A=1' -Ib -cl-std=CL1.1 -Werror -create-library",
        ],
        "profile": [json.dumps({"format": 1, "devices": [PROFILE]}).encode()],
        "suppressions": [b"all,-race", b"# a\r\nkind=data-race,kernel=ns::sum<*, 2>,file=*.cu,line=12;line=3"],
        "module": stored + [each.partition(b"\n")[2][32:] for each in stored],
        "cache": [path.read_bytes()[32:] for path in sorted(cache.glob("*/*"))] + [b'{"kind":1,"text":"a"}\n'],
        "sim_file": [b". k 4 1 1 2 1 1 # a\n<size=8 range=1:1:2 dump>\n<size=2 uchar hex> a 1\n<size=4>\n<size=8> -1"],
        "report": [Path(__file__).with_name("report.json").read_bytes()],
        "c_source": [b'#include "a.h" // b\n#if __has_include(<c>)\\\n/* d */ R"e(f)e" \'g\' 1\'0e+1\n#include H'],
        "ptx": [PTX],
        "fat_binary": [
            as_fat_binary(b".version", 0),
            as_fat_binary(b"\x80.version", 0x2000),
            as_fat_binary(b"\x28\xb5\x2f\xfd\x20\x08\x41\0\0.version", 0x8000),
        ],
        "api": [bytes(range(start, 250, 3)) for start in range(3)],
    }[target]


def main() -> int:
    targets = ["npy", "words", "sim_file", "profile", "suppressions", "report", "c_source"]
    targets += ["ptx", "fat_binary", "module", "cache", "api", "kernels"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--only", nargs="+", choices=targets, default=targets)
    parser.add_argument("--seconds", type=int, help="for each target; without it, a short run that always repeats")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    folder = options.build.resolve() / "fuzz"
    shutil.rmtree(folder / "entries", ignore_errors=True)

    def run(*words: object, target: str, cache: str = "cache") -> subprocess.CompletedProcess[str]:
        # PoCL keeps what it allocates.
        leaks = {"ASAN_OPTIONS": "detect_leaks=0"} if target == "kernels" else {}
        settings = os.environ | leaks | {"SIMGPU_FUZZ": target, "SIMGPU_CACHE_DIR": str(folder / cache)}
        return subprocess.run(
            list(map(str, words)),
            cwd=folder,
            env=settings,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )

    def passes(target: str) -> bool:
        if target == "kernels":
            done = run(folder / "kernels", options.seed, 10, options.seconds or 0, target=target)
        else:
            corpus = folder / "corpus" / target
            if not options.seconds:
                shutil.rmtree(corpus, ignore_errors=True)
            corpus.mkdir(parents=True, exist_ok=True)
            for number, first in enumerate(first_inputs(target, folder / "entries")):
                (corpus / f"first-{number}").write_bytes(first)
            for file in FOUND.glob(f"{target}-*"):
                shutil.copy(file, corpus)
            runs = {"api": 100, "cache": 200, "module": 500, "profile": 500, "ptx": 1000, "report": 1000}.get(
                target, 3000
            )
            length = f"-max_total_time={options.seconds}" if options.seconds else f"-runs={runs}"
            flags = [f"-seed={options.seed}", length, "-timeout=30", f"-artifact_prefix={target}-"]
            done = run(folder / "fuzzer", *flags, *(["-max_len=400"] if target == "api" else []), corpus, target=target)
        lines = (done.stderr + done.stdout).splitlines()
        print(f"{target}:", "\n".join(lines[-1:] if done.returncode == 0 else lines[-80:]), flush=True)
        return done.returncode == 0

    # One launch leaves real entries for the cache's target to begin with.
    (folder / "profile.json").write_bytes(first_inputs("profile", folder / "entries")[0])
    run(folder / "fuzzer", "profile.json", target="profile", cache="entries")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(passes, options.only))
    print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())

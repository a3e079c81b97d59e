"""Times simgpu beside a peer on the benchmark kernels, in one run, and checks every result.

checked:   all checks on, against Oclgrind with race detection, at each kernel's `run` size.
unchecked: --checks none, against the first OpenCL platform (PoCL), at its `run-large` size.
threads:   the CUDA kernels with all checks on, on every core against one.
sanitizer: the same on every core, against the sum of compute-sanitizer's four tools on the GPU.
ptx:       nvcc's PTX of the CUDA kernels against their source, both with all checks on.
gpu:       the CUDA backend, against the OpenCL backend on NVIDIA's driver, at its `run-gpu` size.
"""

import argparse
import os
import shutil
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from unittest import mock

from harness import casefile
from harness.command import Outcome, is_present, run_case, shortfall
from harness.nvidia import as_ptx
from harness.peer import run_peer

CHECKED = ["--backend", "sim", "--repeat", "3", "--checks", "all"]
SKIPPED = 77


def oclgrind(case: casefile.Case) -> Outcome:
    return run_peer(case, ["oclgrind", "--data-races"], "run", 1)


def pocl(case: casefile.Case) -> Outcome:
    return run_peer(case, [], "run-large", 5)


def one_thread(case: casefile.Case) -> Outcome:
    with mock.patch.dict(os.environ, SIMGPU_THREADS="1"):
        return run_case(case, *CHECKED)


def from_source(case: casefile.Case) -> Outcome:
    return run_case(case, *CHECKED)


def compute_sanitizer(case: casefile.Case) -> Outcome:
    tools = ("memcheck", "racecheck", "initcheck", "synccheck")
    passes = [
        run_peer(case, ["compute-sanitizer", "--log-file", os.devnull, "--tool", t], "run-large", 3) for t in tools
    ]
    return replace(passes[0], seconds=sum(each.seconds for each in passes))


def nvidia_opencl(case: casefile.Case) -> Outcome:
    return run_case(case, "--backend", "opencl:nvidia", "--repeat", 9)


@dataclass
class Mode:
    kernels: str
    run: str
    peer: Callable[[casefile.Case], Outcome]
    flags: list[str]
    least_mean: float
    least: float = 0


MODES = {
    "checked": Mode("kernels", "run", oclgrind, CHECKED, 500, 150),
    "unchecked": Mode(
        "kernels", "run-large", pocl, ["--backend", "sim", "--repeat", "5", "--checks", "none"], 1.5, 0.8
    ),
    # This is 1.6 for two cores, and 9 for sixteen.
    "threads": Mode(
        "cuda_kernels", "run-large", one_thread, CHECKED, 1 + 0.6 * (len(os.sched_getaffinity(0)) - 1) ** 0.957
    ),
    "sanitizer": Mode("cuda_kernels", "run-large", compute_sanitizer, CHECKED, 2, 0.1),
    "ptx": Mode("cuda_kernels", "run-large", from_source, CHECKED, 1 / 1.5, 1 / 1.5),
    "gpu": Mode("kernels", "run-gpu", nvidia_opencl, ["--backend", "cuda", "--repeat", "9"], 1),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mode", choices=MODES)
    name = parser.parse_args().mode
    mode = MODES[name]
    if name in ("gpu", "sanitizer") and not (is_present("cuda") and shutil.which("compute-sanitizer")):
        print("This needs an NVIDIA GPU and the CUDA Toolkit.")
        return SKIPPED

    ratios = []
    print(f"{'kernel':24}{'peer ms':>12}{'simgpu ms':>12}{'speed-up':>10}")
    for path in casefile.collect([Path(__file__).resolve().with_name(mode.kernels)]):
        case = casefile.load(path, mode.run)
        theirs, ours = mode.peer(case), run_case(as_ptx(case) if name == "ptx" else case, *mode.flags)
        for who, outcome in (("the peer", theirs), ("simgpu", ours)):
            if problem := shortfall(case, outcome):
                print(f"{path.name}: {who}: {problem}")
                return 1
        ratios.append(theirs.seconds / ours.seconds)
        print(f"{path.stem:24}{theirs.seconds * 1e3:12.3f}{ours.seconds * 1e3:12.3f}{ratios[-1]:10.2f}", flush=True)
    mean = statistics.geometric_mean(ratios)
    print(
        f"geometric mean {mean:.2f} (target {mode.least_mean:.1f}), lowest {min(ratios):.2f} (target {mode.least:.2f})"
    )
    return 0 if mean >= mode.least_mean and min(ratios) >= mode.least else 1


if __name__ == "__main__":
    sys.exit(main())

"""Times simgpu beside a peer on the benchmark kernels, in one run, and checks every result.

checked:   all checks on, against Oclgrind with race detection, at each kernel's `run` size.
unchecked: --checks none, against the first OpenCL platform (PoCL), at its `run-large` size.
gpu:       the CUDA backend, against the OpenCL backend on NVIDIA's driver, at its `run-gpu` size.
"""

import argparse
import statistics
import sys
from collections.abc import Callable
from pathlib import Path

from harness import casefile
from harness.command import Outcome, run_case, shortfall
from harness.peer import run_peer


def oclgrind(case: casefile.Case) -> Outcome:
    return run_peer(case, ["oclgrind", "--data-races"], "run", 1)


def pocl(case: casefile.Case) -> Outcome:
    return run_peer(case, [], "run-large", 5)


def nvidia_opencl(case: casefile.Case) -> Outcome:
    return run_case(case, "--backend", "opencl:nvidia", "--repeat", 9)


# The launch line, the peer, and simgpu's flags.
MODES: dict[str, tuple[str, Callable[[casefile.Case], Outcome], list[str]]] = {
    "checked": ("run", oclgrind, ["--backend", "sim", "--repeat", "3", "--checks", "all"]),
    "unchecked": ("run-large", pocl, ["--backend", "sim", "--repeat", "5", "--checks", "none"]),
    "gpu": ("run-gpu", nvidia_opencl, ["--backend", "cuda", "--repeat", "9"]),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mode", choices=MODES)
    parser.add_argument("--at-least", type=float, default=0, help="fail if the geometric mean is lower")
    options = parser.parse_args()
    run, peer, flags = MODES[options.mode]

    ratios = []
    print(f"{'kernel':24}{'peer ms':>12}{'simgpu ms':>12}{'speed-up':>10}")
    for path in casefile.collect([Path(__file__).resolve().with_name("kernels")]):
        case = casefile.load(path, run)
        theirs, ours = peer(case), run_case(case, *flags)
        for who, outcome in (("the peer", theirs), ("simgpu", ours)):
            if problem := shortfall(case, outcome):
                print(f"{path.name}: {who}: {problem}")
                return 1
        ratios.append(theirs.seconds / ours.seconds)
        print(f"{path.stem:24}{theirs.seconds * 1e3:12.3f}{ours.seconds * 1e3:12.3f}{ratios[-1]:10.2f}", flush=True)
    mean = statistics.geometric_mean(ratios)
    print(f"speed-up: geometric mean {mean:.2f}, lowest {min(ratios):.2f}")
    return 0 if mean >= options.at_least else 1


if __name__ == "__main__":
    sys.exit(main())

"""Counts the cases of tests/cases that a peer reports anything for, whatever the kind and the line.

oclgrind:  the OpenCL cases, with its checks of races and of uninitialised values on.
sanitizer: the CUDA cases, under each of compute-sanitizer's four tools, on the GPU.

A case that might not end under the peer is left out.
"""

import argparse
import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import casefile
from harness.command import ROOT
from harness.peer import run_peer

SKIPPED = 77


def log_of(case: casefile.Case, *wrapper: str) -> tuple[str, bool]:
    """The wrapper's last word takes the log's path. Also tells whether the launch ended."""
    with tempfile.NamedTemporaryFile("r", errors="replace") as log:
        with contextlib.suppress(subprocess.CalledProcessError):
            run_peer(case, [*wrapper, log.name], "run", 1)
            return log.read(), True
        return log.read(), False


def oclgrind(case: casefile.Case) -> str:
    log, has_ended = log_of(case, "oclgrind", "--data-races", "--uninitialized", "--log")
    if "FATAL ERROR" in log or not (has_ended or log):
        return "not run"
    return "reported" if log.strip() else "silent"


def sanitizer(case: casefile.Case) -> str:
    # initcheck also reports the download of a buffer that was partly written, which is no fault of the kernel's.
    reports = r"=== (Invalid|Uninitialized __|(Error|Warning): |Barrier error|Warp )"
    # memcheck comes first, since the others would let a wild access reach the GPU.
    for tool in ("memcheck", "racecheck", "initcheck", "synccheck"):
        log, has_ended = log_of(case, "compute-sanitizer", "--report-api-errors", "no", "--tool", tool, "--log-file")
        if re.search(reports, log):
            return "reported"
        if not has_ended:
            print(f"{case.path.name}: {log[:500]}")
            return "not run"
    return "silent"


def might_not_end(case: casefile.Case) -> bool:
    if case.path.suffix == ".cl":
        return "hang" in case.expect
    waits = re.search(r"\b(while|bar\.|barrier\.|goto|for \(;)", case.source)
    return bool(waits or {"hang", "barrier-divergence", "warp-sync"} & set(case.expect))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peer", choices=["oclgrind", "sanitizer"])
    is_cuda = parser.parse_args().peer == "sanitizer"
    needed = ["compute-sanitizer", "nvidia-smi"] if is_cuda else ["oclgrind"]
    if not all(map(shutil.which, needed)):
        print(f"This needs {' and '.join(needed)}.")
        return SKIPPED
    folder: Path = ROOT / "tests" / "cases" / ("cuda" if is_cuda else "opencl")
    cases = [case for case in map(casefile.load, casefile.collect([folder])) if not might_not_end(case)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(sanitizer if is_cuda else oclgrind, cases))
    for case, verdict in zip(cases, verdicts, strict=True):
        print(f"{case.path.name:50}{verdict}")
    for name, is_faulty in (("faulty", True), ("correct", False)):
        own = [verdict for case, verdict in zip(cases, verdicts, strict=True) if bool(case.expect) == is_faulty]
        print(f"{name}: {own.count('reported')} of {len(own)} reported, and {own.count('not run')} not run")
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""Removes one barrier, fence, guard or initialisation at a time from the correct kernels of tests/cases.

Each mutant must have a finding under one of three seeds, or be explained in docs/detection.md.
"""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from harness import casefile
from harness.command import ROOT, run_case

# What is removed, and what stands in its place.
MUTATIONS = {
    "barrier": (r"\b(barrier|wait_group_events|__syncthreads|__syncwarp|\w+\.sync)\([^()]*\);", ";"),
    "fence": (r"\b(mem_fence|__threadfence\w*)\([^()]*\);", ";"),
    "guard": (r"\bif \([^()]* >= [^()]*\) return;|\bif \([^();]* < \w+\) (?=[\w*][^;{]*\[)", " "),
    "initialisation": (
        r"(?m)(?:(?<=float )|(?<=int )|(?<=double ))(\w+(?:\[\w+\])*) = (?:0|0\.0?f|\{0?\})(?=;$)",
        r"\1",
    ),
}


def mutants():
    for case in map(casefile.load, casefile.collect([ROOT / "tests" / "cases"])):
        for kind, (pattern, replacement) in ({} if case.expect else MUTATIONS).items():
            for match in re.finditer(pattern, case.source):
                before, after = case.source[: match.start()], case.source[match.end() :]
                line = before.count("\n") + 1
                yield f"{case.path.name}:{line}", kind, replace(case, source=before + match.expand(replacement) + after)


def is_found(mutant):
    return any(
        run_case(mutant[2], "--backend", "sim", "--seed", seed, "--max-steps", 10**8).findings for seed in range(3)
    )


def test_each_mutant_is_found_or_explained():
    every = list(mutants())
    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(is_found, every))
    manual = (ROOT / "docs" / "detection.md").read_text()
    survivors = {place for (place, _, _), hit in zip(every, found, strict=True) if not hit}
    assert survivors == set(re.findall(r"`(ok_\S+:\d+)`", manual))
    for kind in MUTATIONS:
        hits = [hit for (_, own, _), hit in zip(every, found, strict=True) if own == kind]
        assert f"| {kind} | {len(hits)} | {sum(hits)} |" in manual

"""Runs kernels with the `simgpu` command."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from harness.casefile import Case

ROOT = Path(__file__).resolve().parents[2]
SIMGPU = os.environ.get("SIMGPU_COMMAND", str(ROOT / "build" / "simgpu"))


@dataclass
class Outcome:
    findings: list[dict[str, Any]] = field(default_factory=list)
    outputs: dict[int, Any] = field(default_factory=dict)
    seconds: float = float("nan")
    report: dict[str, Any] = field(default_factory=dict)


def simgpu(*words: object, **variables: object) -> subprocess.CompletedProcess[str]:
    """Runs the command, with `variables` added to its environment."""
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    command = [SIMGPU, *map(str, words)]
    return subprocess.run(
        command, capture_output=True, text=True, errors="replace", timeout=600, env=environment, check=False
    )


@cache
def is_present(backend: str) -> bool:
    return any(device["backend"] == backend for device in json.loads(simgpu("devices", "--json").stdout)["devices"])


def saved_buffers(folder: Path) -> dict[int, Any]:
    return {int(file.stem[3:]): np.load(file).ravel() for file in folder.glob("arg*.npy")}


@cache
def folder_with(source: str, suffix: str) -> tempfile.TemporaryDirectory[str]:
    """A source keeps its path until the process ends, so that simgpu's cache knows it again."""
    folder = tempfile.TemporaryDirectory()
    (Path(folder.name) / f"kernel{suffix}").write_text(source)
    return folder


def run_source(source: str, suffix: str, flags: Sequence[object], args: Sequence[Any]) -> Outcome:
    """Each of `args` is an array, or a word of the command."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        home = Path(folder_with(source, suffix).name)
        words = list(args)
        for index, arg in enumerate(args):
            if not isinstance(arg, str):
                words[index] = folder / f"in{index}.npy"
                np.save(words[index], arg)
        done = simgpu("run", home / f"kernel{suffix}", "--json", "--save", folder, *flags, *words)
        if done.returncode not in (0, 1):
            raise RuntimeError(f"exit status {done.returncode}: {done.stderr}")
        report = json.loads(done.stdout.replace(f"{home}/", ""))
        if done.returncode != bool(report["findings"]):
            raise RuntimeError(f"exit status {done.returncode} with {len(report['findings'])} findings")
        return Outcome(report["findings"], saved_buffers(folder), report["kernel_seconds"], report)


def run_case(case: Case, *flags: object) -> Outcome:
    shape = ["--global", ",".join(map(str, case.global_size)), "--local", ",".join(map(str, case.local_size))]
    shape += ["--shared", str(case.shared_bytes)]
    args = [arg.data if arg.kind == "buffer" and arg.data is not None else arg.word for arg in case.args]
    return run_source(case.source, case.path.suffix, ["--kernel", case.kernel, *case.defines, *shape, *flags], args)


def shortfall(case: Case, outcome: Outcome) -> str:
    """Says how the outcome differs from what the case expects; empty if it does not."""
    said = "; ".join(f"{finding['line']}: {finding['kind']}: {finding['message']}" for finding in outcome.findings)
    if not case.expect:
        if said:
            return f"false alarm: {said}"
        wrong = case.wrong_outputs(outcome.outputs)
        return f"wrong result: {wrong[0]}" if wrong else ""
    right = [finding for finding in outcome.findings if finding["kind"] in case.expect]
    lines = {place.get("line") for finding in right for place in (finding, finding.get("other", {}))}
    wanted = f"{' or '.join(case.expect)} on a line of {sorted(case.lines)}"
    return "" if lines & case.lines else f"expected {wanted}; reported {said or 'nothing'}"

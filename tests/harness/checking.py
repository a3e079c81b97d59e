"""Runs whole programs under `simgpu check`."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.command import SIMGPU
from harness.shell import run


@dataclass
class Checked:
    done: subprocess.CompletedProcess[str]
    findings: list[dict[str, Any]]
    launches: int

    @property
    def kinds(self) -> list[str]:
        return [finding["kind"] for finding in self.findings]


def check(*words: object, cwd: object = None, **variables: object) -> Checked:
    """`words` are the command's options, then `--`, and then the program."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        done = run(SIMGPU, "check", "--json", report, *words, cwd=cwd, **variables)
        written = json.loads(report.read_text()) if report.exists() else {}
        return Checked(done, written.get("findings", []), written.get("launches", 0))


def essence(findings: list[dict[str, Any]]) -> list[tuple[object, ...]]:
    """What does not depend on the names of files and buffers."""
    return [
        (
            *(each[key] for key in ("kind", "line", "column", "text", "count", "kernel", "work_item")),
            each.get("other", {}).get("line"),
        )
        for each in findings
    ]

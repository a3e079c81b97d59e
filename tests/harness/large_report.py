"""A report of 1,000 findings over 200 long files, made of copies of a small run's."""

import json
from pathlib import Path

from harness.command import SIMGPU
from harness.cuda_programs import CC, FOLDER
from harness.shell import output, run

FILES, FINDINGS_IN_A_FILE, COPIES_IN_A_FILE = 200, 5, 20


def write_large_page(folder: Path) -> Path:
    output(*CC, FOLDER / "errors" / "two_defects.cu", cwd=folder)
    run(SIMGPU, "check", "--json", "small.json", "--counters", "--coverage", "small.info", "--", "./a.out", cwd=folder)
    report = json.loads((folder / "small.json").read_text())
    [source], findings = report["sources"], report["findings"]
    length = source["text"].count("\n")
    starts = range(0, COPIES_IN_A_FILE * length, length)
    longer = {
        "text": source["text"] * COPIES_IN_A_FILE,
        "lines": [[line + start, count] for start in starts for line, count in source["lines"]],
    } | {
        key: [each | {"line": each["line"] + start} for start in starts for each in source[key]]
        for key in ("branches", "traffic")
    }
    names = [f"src/solvers/part_{index}.cu" for index in range(FILES)]
    report["sources"] = [source | longer | {"file": name} for name in names]
    report["findings"] = []
    for name in names:
        for index in range(FINDINGS_IN_A_FILE):
            finding = findings[index % len(findings)]
            moved = [
                each | {"file": name, "line": each["line"] + starts[index]} for each in (finding, finding["other"])
            ]
            report["findings"].append(moved[0] | {"other": moved[1]})
    (folder / "large.json").write_text(json.dumps(report))
    run(SIMGPU, "report", "large.json", "--html", "large.html", cwd=folder)
    return folder / "large.html"

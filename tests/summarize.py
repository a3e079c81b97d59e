"""Counts the cases in one JUnit file, or in those that a build's last `meson test` wrote."""

import json
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

MESON_OUTCOMES = {"OK": "passed", "SKIP": "skipped"}


def outcome_of(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    return "passed" if case.find("skipped") is None else "skipped"


def cases_in(report: Path) -> Counter[str]:
    return Counter(map(outcome_of, ElementTree.parse(report).iter("testcase")))


def count(run: dict[str, object], folder: Path) -> Counter[str]:
    outcome = MESON_OUTCOMES.get(str(run["result"]), "failed")
    report = folder / f"{str(run['name']).split()[-1]}.xml"
    is_new = report.exists() and report.stat().st_mtime >= float(str(run["starttime"])) - 1
    if outcome == "skipped" or not is_new or report.stat().st_size == 0:  # a program that crashes leaves it empty
        return Counter([outcome])
    cases = cases_in(report)
    if outcome == "failed":  # a program can fail outside its cases
        cases["failed"] = max(cases["failed"], 1)
    return cases


def main() -> int:
    build = Path(sys.argv[1])
    total: Counter[str] = Counter()
    if build.suffix == ".xml":
        total += cases_in(build)
    else:
        for line in (build / "meson-logs" / "testlog.json").read_text().splitlines():
            total += count(json.loads(line), build / "tests")
    if total["skipped"]:
        print(f"{total['skipped']} skipped")
    print(f"{total['passed']} passed, {total['failed']} failed")
    return 1 if total["failed"] or not total["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())

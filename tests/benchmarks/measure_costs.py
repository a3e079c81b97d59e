"""Times coverage and counters against a plain checked run, and the page of a large report."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from harness import casefile
from harness.browser import chromium, show
from harness.command import run_case
from harness.large_report import write_large_page

MOST_FOR_COVERAGE, MOST_FOR_COUNTERS, MOST_MEGABYTES, MOST_SECONDS = 1.3, 3, 10, 2


def main() -> int:
    ratios: list[list[float]] = []
    print(f"{'kernel':24}{'checked ms':>12}{'coverage':>10}{'counters':>10}")
    with tempfile.TemporaryDirectory() as folder:
        for path in casefile.collect([Path(__file__).resolve().with_name("cuda_kernels")]):
            case = casefile.load(path, "run-large")
            plain, *measured = (
                run_case(case, "--backend", "sim", "--checks", "all", "--repeat", 3, *flags).seconds
                for flags in ([], ["--coverage", f"{folder}/out.info"], ["--counters"])
            )
            ratios.append([seconds / plain for seconds in measured])
            print(f"{path.stem:24}{plain * 1e3:12.0f}{ratios[-1][0]:10.2f}{ratios[-1][1]:10.2f}", flush=True)
        page = write_large_page(Path(folder))
        megabytes = page.stat().st_size / 1e6
        with chromium() as browser:
            start = time.monotonic()
            show(browser, page)
            browser.get_screenshot_as_png()
            seconds = time.monotonic() - start
    coverage, counters = (statistics.geometric_mean(column) for column in zip(*ratios, strict=True))
    print(
        f"geometric means {coverage:.2f} (target {MOST_FOR_COVERAGE}) and {counters:.2f} (target {MOST_FOR_COUNTERS})"
    )
    print(f"the page has {megabytes:.1f} MB (target {MOST_MEGABYTES})")
    print(f"it shows in {seconds:.1f} s (target {MOST_SECONDS})")
    figures = (
        (coverage, MOST_FOR_COVERAGE),
        (counters, MOST_FOR_COUNTERS),
        (megabytes, MOST_MEGABYTES),
        (seconds, MOST_SECONDS),
    )
    return 0 if all(figure <= most for figure, most in figures) else 1


if __name__ == "__main__":
    sys.exit(main())

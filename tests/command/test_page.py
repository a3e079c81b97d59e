"""The page of `--html`, in Chromium."""

import re

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from harness.browser import chromium, show
from harness.command import SIMGPU
from harness.cuda_programs import CC, FOLDER
from harness.large_report import write_large_page
from harness.shell import output, run

# For each element with text of its own, its colour and the nearest background.
COLOURS = """
return [...document.querySelectorAll('body *')].filter(e => [...e.childNodes].some(n => n.nodeType == 3)).map(e => {
  let back = e;
  while (getComputedStyle(back).backgroundColor == 'rgba(0, 0, 0, 0)') back = back.parentElement;
  return [getComputedStyle(e).color, getComputedStyle(back).backgroundColor];
});"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as own:
        yield own


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    output(*CC, FOLDER / "errors" / "two_defects.cu", cwd=folder)
    for name, words in {"faulty": ["./a.out"], "clean": ["./a.out", "clean"], "idle": ["true"]}.items():
        run(SIMGPU, "check", "--counters", "--html", f"{name}.html", "--", *words, cwd=folder)
    return folder


def texts(browser, selector):
    return [each.text for each in browser.find_elements(By.CSS_SELECTOR, selector)]


def luminance(colour):
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("faulty", "2 findings (1 data-race, 1 missing-wait)"),
        ("clean", "No findings"),
        ("idle", "The run proves nothing"),
    ],
)
def test_the_verdict_comes_first(browser, pages, name, verdict):
    show(browser, pages / f"{name}.html")
    assert texts(browser, "body")[0].splitlines()[0] == verdict


def test_a_race_shows_both_parties_and_their_cells(browser, pages):
    show(browser, pages / "faulty.html")
    assert texts(browser, "#f1 .found mark") == ["=", "cells"]
    rows = [row.split() for row in texts(browser, "#f1 .cells tr")]
    assert rows[0][:3] == ["bytes", "4\N{EN DASH}7", "8\N{EN DASH}11"]
    assert [row[:7] for row in rows[1:]] == [
        ["written", "on", "line", "10", "by", "1", "2"],
        ["read", "on", "line", "10", "by", "0", "1"],
    ]


def test_a_missing_wait_shows_in_the_timeline(browser, pages):
    show(browser, pages / "faulty.html")
    for place in ("#f2", "#timeline"):
        assert texts(browser, f"{place} .party text") == ["first_column", "smooth"]
        assert len(texts(browser, f"{place} .missing")) == 1
    show(browser, pages / "clean.html")
    assert (texts(browser, ".missing"), texts(browser, ".command text")[-2:]) == ([], ["first_column", "smooth"])


def test_lines_are_coloured_by_coverage_and_waste(browser, pages):
    show(browser, pages / "clean.html")
    assert texts(browser, ".listing .never i") == ["7", "8"]
    assert texts(browser, ".listing .partial i") == ["6", "10"]
    assert texts(browser, ".listing .waste i") == ["14"]
    assert "the stride is 128 bytes" in texts(browser, ".listing .waste")[0]


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_the_screen_and_can_be_read(browser, pages, width, scheme):
    show(browser, pages / "faulty.html", width, scheme)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width
    for colours in browser.execute_script(COLOURS):
        text, back = map(luminance, colours)
        assert (back < text) == (scheme == "dark")
        assert (max(text, back) + 0.05) / (min(text, back) + 0.05) >= 4.5, colours


def test_the_keyboard_reaches_and_works_everything(browser, pages):
    def tab_to(start):
        for _ in range(40):
            ActionChains(browser).send_keys(Keys.TAB).perform()
            if browser.switch_to.active_element.text.startswith(start):
                return ActionChains(browser).send_keys(Keys.ENTER).perform()
        pytest.fail(f"no stop begins with {start}")

    show(browser, pages / "faulty.html")
    tab_to("1. data-race")
    assert [each.get_property("open") for each in browser.find_elements(By.CSS_SELECTOR, ".finding")] == [False, True]
    tab_to("Finding 2")
    assert browser.current_url.endswith("#f2")


def test_the_users_text_stays_text(browser, tmp_path):
    trap = "</code></style><img id=planted src=x>&amp;"
    name = '"><b id=planted>.cl'
    source = f"kernel void k(global int* x) {{\n  x[1] = 1;  // {trap} {{0}} ".encode() + b"\xff\x1b\n}"
    (tmp_path / name).write_bytes(source)
    launch = ["--backend", "sim", "--kernel", "k", "--global", 1, "i32:1", "--json"]
    assert run(SIMGPU, "run", name, *launch, "--html", "page.html", cwd=tmp_path).returncode == 1
    assert "<script" not in (tmp_path / "page.html").read_text()
    show(browser, tmp_path / "page.html")
    assert texts(browser, "#planted") == []
    assert f"{trap} {{0}} \ufffd\ufffd" in texts(browser, ".listing .found")[0]
    assert name in texts(browser, "summary")[0]
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_a_large_page_has_every_finding_and_file(browser, tmp_path):
    show(browser, write_large_page(tmp_path))
    count = "return document.querySelectorAll(arguments[0]).length"
    assert [browser.execute_script(count, each) for each in (".finding", ".listing")] == [1000, 200]
    broken = "return [...document.links].filter(a => !document.getElementById(a.hash.slice(1))).length"
    assert browser.execute_script(broken) == 0

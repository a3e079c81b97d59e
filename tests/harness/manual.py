"""The code that the README and the manual show."""

import re

from harness.command import ROOT

PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]


def files_of(page: str) -> list[tuple[str, str]]:
    """Each fenced block, by the file name in backquotes that ends the line before it."""
    return re.findall(r"`([\w./-]+\.\w+)`:\n\n```\w*\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def blocks_of(page: str, language: str) -> list[str]:
    """The fenced blocks in that language that are no whole files."""
    whole = {text for _, text in files_of(page)}
    found = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)
    return [text for text in found if text not in whole]

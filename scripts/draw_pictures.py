"""Draws the pictures of the README and the manual from the demo corpus. It needs Chromium.

python scripts/draw_pictures.py demo.wordkin
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import wordkin
from wordkin.web.server import running

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def draw_entry(corpus: wordkin.Corpus, word: str, path: Path) -> None:
    """Photograph a word's entry as a newcomer sees it, with no decisions and no kept senses."""
    with (
        TemporaryDirectory() as empty,
        running(corpus, 0, "127.0.0.1", Path(empty, "review.tsv"), None, f"{empty}/entries") as (address, _),
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 920})
        page.goto(f"{address}word?term={word}")
        for part in (".senses li", ".trend .chart", "body:not(.working)"):
            page.wait_for_selector(part)
        page.screenshot(path=path)


def main() -> None:
    corpus = wordkin.open(sys.argv[1])
    corpus.affinity("war", "peace", plot=IMAGES / "affinity.png")
    corpus.frequencies(["energy", "oil"], by="year", bin=10, plot=IMAGES / "energy.png")
    draw_entry(corpus, "interest", IMAGES / "explorer.png")


if __name__ == "__main__":
    main()

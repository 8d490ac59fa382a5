"""The examples of the manual give what it says, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

import wordkin
from wordkin.cli.main import main

ROOT = Path(__file__).parents[2]
TERMS = (ROOT / "docs" / "terms.md").read_text("utf-8")
PAGES = [ROOT / "README.md", ROOT / "ARCHITECTURE.md", *sorted((ROOT / "docs").rglob("*.md"))]
SHOWN = [
    example
    for page in ("terms", "concordance", "counting", "affinity", "collocates", "thesaurus")
    for example in re.findall(
        r"^\$ wordkin (.*)\n((?s:.*?))^```", (ROOT / "docs" / f"{page}.md").read_text("utf-8"), re.MULTILINE
    )
]


def rows_under(heading):
    """The example of each row, and what it lists."""
    tables = re.findall(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", TERMS, re.MULTILINE)
    cells = [row.split(" | ") for table in tables for row in table.splitlines()]
    assert cells
    return [(first[3:-1].replace("\\|", "|"), re.findall("`(.*?)`", second)) for first, second, _ in cells]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    file = tmp_path_factory.mktemp("terms") / "sample.vrt"
    file.write_text(re.search(r"```vertical\n(.*?)```", TERMS, re.DOTALL)[1], encoding="utf-8")
    return wordkin.index(file, file.with_name("index"), columns="word,pos,lemma")


@pytest.mark.parametrize(("term", "found"), rows_under("TERM"))
def test_a_term_finds_what_the_manual_says(sample, term, found):
    assert [line.match.replace(" ", "") for line in sample.concordance(term).lines] == [
        text.replace(" ", "") for text in found
    ]


@pytest.mark.parametrize(("condition", "kept"), rows_under("`--where`"))
def test_a_condition_keeps_what_the_manual_says(sample, condition, kept):
    assert {row.key for row in sample.frequencies(by="id", where=condition).rows} == set(kept)


@pytest.mark.parametrize(("command", "shown"), SHOWN, ids=[command for command, _ in SHOWN])
def test_a_command_prints_what_the_manual_shows(demo, monkeypatch, capsys, command, shown):
    monkeypatch.chdir(demo.parent)
    main(shlex.split(command))
    printed = "".join(capsys.readouterr())
    if command.startswith(("changes", "senses")):  # another processor may round the topics differently
        assert printed.splitlines()[0] == shown.splitlines()[0]
    else:
        assert printed == shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings], (
                file
            )

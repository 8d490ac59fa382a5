"""The editor of an entry in real Chromium: what it shows as saved is in the entries file."""

import shutil

import pytest
from playwright.sync_api import expect
from web.web_support import MARKUP, serving

import wordkin


@pytest.fixture
def corpus(changed_index, page, tmp_path):
    """A corpus of its own, with the page open at the two drafted senses of "mouse"."""
    corpus = wordkin.open(shutil.copytree(changed_index, tmp_path / "index"))
    with serving(corpus, tmp_path / "review.tsv") as client:
        page.goto(f"{client.base_url}entry?term=mouse")
        expect(page.locator(".sense-cards > li")).to_have_count(2)
        yield corpus


def name(page, sense, text):
    page.get_by_label(f"Name of sense {sense}").fill(text)
    page.keyboard.press("Tab")


def test_names_labels_and_pins_are_saved_in_order_and_undone(page, corpus):
    name(page, 1, MARKUP)
    page.keyboard.type("The first.\n")
    page.keyboard.press("ArrowDown")
    page.keyboard.type("2p1n")
    page.keyboard.type("a timid person\n")
    expect(page.locator(".sense-cards .share").nth(2)).to_contain_text("1 yours")
    senses = corpus.senses("mouse").senses
    assert (senses[0].name, senses[0].definition, senses[2].name) == (MARKUP, "The first.", "a timid person")
    assert [(sense.labelled, sense.pinned) for sense in senses] == [(1, 1), (1, 0), (1, 0)]
    expect(page.locator(".sense-cards .share a")).to_contain_text([f"{sense.count} line" for sense in senses])
    assert page.locator("img").count() == 0
    with page.expect_download() as download:
        page.get_by_role("button", name="Download DMLex").click()
    assert "a timid person" in download.value.path().read_text("utf-8")
    page.keyboard.press("Control+z")
    expect(page.locator(".sense-cards > li")).to_have_count(2)
    assert [sense.labelled for sense in corpus.senses("mouse").senses] == [1, 1]
    page.locator(".sense-cards .share a").first.click()
    expect(page.locator("h1")).to_contain_text(MARKUP)


def test_senses_merge_and_split_and_a_return_to_the_draft_can_be_undone(page, corpus):
    cards = page.locator(".sense-cards > li")
    page.get_by_label("Merge sense 2 into").select_option(index=1)
    assert not corpus.senses("mouse").kept  # choosing is not yet merging
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(cards).to_have_count(1)
    page.get_by_role("button", name="Split").click()
    expect(cards).to_have_count(2)
    page.get_by_role("button", name="Return to the draft").click()
    expect(page.locator(".lead")).to_contain_text("A draft")
    assert not corpus.senses("mouse").kept
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".lead")).to_contain_text("Kept, with 2 senses")


def test_a_term_nearby_narrows_the_lines(page, corpus):
    page.get_by_label("With a term nearby").fill("cheese")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Remove the term nearby")).to_be_visible()
    lines = page.locator(".sorter .line").all_text_contents()
    assert len(lines) == 15 and all("cheese" in line.lower() for line in lines)


def test_an_edit_that_fails_stays_in_sight_until_it_is_saved(page, corpus):
    page.route("**/api/entry", lambda route: route.abort())
    name(page, 2, "device")
    expect(page.locator("#unsaved-edits")).to_contain_text("Not saved: name sense 2 “device”")
    page.unroute("**/api/entry")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#unsaved-edits")).to_be_hidden()
    assert corpus.senses("mouse").senses[1].name == "device"

"""An entry's senses and kinds in real Chromium."""

from exporting.export_support import interchangeable
from playwright.sync_api import expect
from web.web_support import ANIMALS, COMPUTERS, downloaded, follow_count, serving


def test_each_sense_has_its_words_examples_lines_and_an_entry_of_its_own(page, changed):
    page.goto(f"{changed}word?term=mouse")
    senses = page.locator(".senses ol > li")
    expect(senses).to_have_count(2)
    _, rows = downloaded(page, page.locator(".senses").get_by_role("link", name="CSV"))
    company = [sense.locator(".with a").all_text_contents() for sense in senses.all()]
    assert [row["collocates"].split(", ") for row in rows] == company
    topics = [next(topic for topic in (ANIMALS, COMPUTERS) if set(topic) >= set(each)) for each in company]
    assert topics[0] != topics[1]
    expect(senses.last.locator(".quotations .match")).to_have_count(2)
    senses.last.get_by_role("link", name="entry of this sense").click()
    expect(page.locator("h1")).to_have_text("mousesense 2")
    expect(page.locator(".lead")).to_contain_text(f"{rows[1]['count']} occurrences")
    assert page.locator(".neighbors td .word").first.inner_text() in topics[1]
    expect(page.locator(".decide").first).to_have_attribute("data-term", "mouse")
    follow_count(page, page.locator(".collocates td:last-child a").first)
    page.go_back()
    page.get_by_role("link", name="Lines", exact=True).click()
    expect(page.get_by_role("heading", name=f"of {rows[1]['count']} lines")).to_be_visible()


def test_the_entry_does_not_wait_for_its_senses(page):
    page.route("**/api/senses*", lambda route: None)  # it is never answered
    page.goto("/word?term=hot")
    expect(page.locator(".neighbors")).to_contain_text("warm")
    expect(page.locator(".collocates")).to_contain_text("blew")
    expect(page.locator(".senses")).to_contain_text("Grouping its uses")


def test_kinds_stand_apart_and_a_thesaurus_without_senses_still_gives_examples(page, tmp_path):
    with serving(interchangeable(tmp_path / "index", ["cafe", "café", "inn"]), tmp_path / "review") as client:
        page.goto(f"{client.base_url}word?term=cafe")
        firsts = page.locator(".neighbors tbody tr > :first-child")
        expect(firsts).to_have_text(["Similar", "inn", "Spelling variants", "café"])
        expect(page.locator(".senses .match")).to_have_text(["cafe"] * 3)

"""Searching with any accents in real Chromium."""

import pytest
from exporting.export_support import PLAIN
from playwright.sync_api import expect
from web.web_support import follow_count, serving

import wordkin

TEXTS = {1900: "La côte en été. La cote en hiver. ", 2000: "Un côté en été. La côte du thé. "}
ALL = "cote|côte|côté"


@pytest.fixture(scope="module")
def french(tmp_path_factory):
    folder = tmp_path_factory.mktemp("french")
    documents = [wordkin.Document(text * 3, str(year), {"year": year}) for year, text in TEXTS.items()]
    with serving(wordkin.build(documents, folder / "index", **PLAIN), folder / "review.tsv") as client:
        yield client


def test_the_box_widens_a_search_and_the_links_from_it_stay_exact(page, french):
    page.goto(f"{french.base_url}word?term=cote")
    expect(page.locator(".lead")).to_contain_text("3 occurrences")
    page.get_by_label("Ignore accents").check()
    expect(page.locator("h1")).to_have_text(ALL)
    expect(page.locator(".lead")).to_contain_text("12 occurrences")
    expect(page.locator("#query")).to_have_value("cote")
    follow_count(page, page.locator(".matched tr", has_text="côté").get_by_role("link", name="3"))
    page.goto(f"{french.base_url}word?term=cote&ignore_accents=true")
    expect(page.get_by_label("Ignore accents")).to_be_checked()
    page.get_by_label("Ignore accents").uncheck()
    expect(page.locator("h1")).to_have_text("cote")


def test_every_view_of_a_term_ignores_accents(page, french):
    for path, place, text in [
        ("lines?term=cote&near=ete&window=2", "h1", f"été within 2 words of {ALL}"),
        ("frequency?term=cote&term=côte&term=the", ".rates h2", [ALL, "thé"]),
        ("compare?first=ete&second=the", "h1", "été and thé"),
        ("list?term=cot*e", "tbody td:first-child", ["côte", "cote", "côté"]),
    ]:
        page.goto(f"{french.base_url}{path}&ignore_accents=true")
        expect(page.locator(place)).to_have_text(text)
        expect(page.locator(".loading")).to_have_count(0)
        expect(page.locator(".failure")).to_have_count(0)
    page.goto(f"{french.base_url}changes?where=year<1950&term=ete&ignore_accents=true")
    expect(page.locator(".changes h2")).to_have_text("été in both parts")


def test_an_unknown_word_leads_to_its_accented_spelling(page, french):
    page.goto(f"{french.base_url}word?term=ete")
    expect(page.get_by_role("alert").get_by_role("link", name="été")).to_be_visible()
    page.get_by_role("alert").get_by_role("link", name="Ignore accents").click()
    expect(page.locator("h1")).to_have_text("été")
    page.get_by_label("Compare with").press_sequentially("cot")
    expect(page.get_by_role("listbox").locator(".word")).to_have_text(["côte", "cote", "côté"])
    page.get_by_label("Compare with").fill("the")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("été and thé")


def test_the_page_s_own_routes_take_the_flag(french):
    assert french.get("/api/word?term=cote&ignore_accents=true").json()["frequency"] == 12
    assert french.get("/api/compare?first=ete&second=the&ignore_accents=true").json()["terms"] == [
        "été",
        "thé",
    ]

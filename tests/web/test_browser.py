"""The page in real Chromium."""

import re
import shutil

import pytest
from exporting.export_support import interchangeable
from playwright.sync_api import expect, sync_playwright
from web.web_support import FORMULA, MARKUP, serving

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("no browser found: install Debian's chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, client):
    page, errors = browser.new_page(base_url=str(client.base_url)), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
    yield page
    page.close()
    assert not errors


def test_word_neighbor_comparison_bar_lines_accept_export(page, review):
    page.goto("/")
    page.get_by_role("combobox", name="Word or phrase").fill("ho")
    page.get_by_role("option", name="hot").click()
    expect(page.locator("h1")).to_have_text("hot")
    page.locator(".neighbors").get_by_role("link", name="cold").click()
    expect(page.locator("h1")).to_have_text("hot and cold")
    expect(page.locator(".patterns")).to_contain_text("hot and cold12")
    page.get_by_role("link", name=re.compile("^2 words after: 12 pairs")).click()
    expect(page.locator("h2")).to_have_text("1–12 of 12 lines")
    expect(page.locator(".line").first).to_contain_text("They blew hot and cold.")
    page.go_back()
    expect(page.locator("h1")).to_have_text("hot and cold")
    page.keyboard.press("r")
    expect(page.locator("#toast")).to_have_text("Rejected: hot → cold")
    page.locator("h1 a").first.click()
    page.locator("tr[data-row]", has_text="warm").get_by_role("link").focus()
    page.keyboard.press("a")
    page.get_by_role("link", name="Review").click()
    expect(page.locator(".lead")).to_have_text("1 accepted · 1 rejected")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "synonyms.txt"
    assert download.value.path().read_text().splitlines()[1:] == ["hot => hot, warm"]
    assert review.read_text().splitlines()[1:] == ["hot\tcold\treject", "hot\twarm\taccept"]


def test_the_keyboard_alone_searches_reviews_undoes_and_pages(page, review, small_corpus):
    first, second = (neighbor.term for neighbor in small_corpus.similar("tea").neighbors[:2])
    page.goto("/review")
    expect(page.locator("h1")).to_have_text("Review")
    page.keyboard.type("/tea\n")
    expect(page.locator("h1")).to_have_text("tea")
    page.keyboard.type("jaru")
    expect(page.locator("#toast")).to_have_text(f"Withdrawn: tea → {second}")
    assert review.read_text().splitlines()[1:] == [f"tea\t{first}\taccept"]
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(f"tea and {second}")
    page.goto("/lines?term=very")
    expect(page.locator("h2")).to_have_text("1–25 of 360 lines")
    page.keyboard.press("n")
    expect(page.locator("h2")).to_have_text("26–50 of 360 lines")


def test_filters_follow_links_and_counts_open_their_lines(page):
    page.goto("/word?term=very")
    page.get_by_role("button", name="Filter").click()
    page.locator("#filter-field").select_option("year")
    page.get_by_label("Comparison").select_option("<=")
    page.get_by_label("Value").fill("1901")
    page.keyboard.press("Enter")
    expect(page.locator(".lead")).to_contain_text("60 occurrences")
    page.locator(".collocates").get_by_role("link", name="found").click()
    page.reload()
    expect(page.locator("h2")).to_have_text("1–25 of 60 lines")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert len(download.value.path().read_bytes().splitlines()) == 61
    page.goto("/compare?first=hot&second=warm")
    count = page.locator(".contexts td a.second").first
    shown = count.inner_text()
    count.click()
    expect(page.locator(".heading h2").first).to_contain_text(f"of {shown} lines")


def test_markup_in_text_metadata_and_queries_stays_text(page):
    page.goto("/lines?term=strange")
    expect(page.locator(".line").nth(1)).to_contain_text(
        'onerror="window.ran=1"> strange </script><b>bold</b>'
    )
    expect(page.locator(".source").first).to_contain_text(FORMULA)
    expect(page.locator(".source").first).to_contain_text(MARKUP)
    assert MARKUP in page.locator("#filter-field option").all_text_contents()
    assert page.locator("body img, body b, body script").count() == 0


def test_markup_as_a_term_stays_text_through_review(page, tmp_path):
    corpus = interchangeable(tmp_path / "index", ["<b>x</b>", "<img/src=x>|&amp;"])
    with serving(corpus, tmp_path / "review.tsv") as other:
        page.goto(f"{other.base_url}word?term=<b>x</b>")
        page.get_by_role("link", name="<img/src=x>|&amp;").click()
        expect(page.locator("h1")).to_have_text("<b>x</b> and <img/src=x>|&amp;")
        page.keyboard.press("a")
        expect(page.locator("#toast")).to_have_text("Accepted: <b>x</b> → <img/src=x>|&amp;")
        assert page.locator("body img, body b").count() == 0


def test_right_to_left_lines_start_on_the_right(page):
    page.goto("/lines?term=תפוח")
    before, match, after = (
        page.locator(part).first.bounding_box()["x"] for part in (".left", ".match", ".right")
    )
    assert before > match > after


def test_no_view_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    for path in ("/", "/word?term=hot", "/compare?first=hot&second=cold", "/lines?term=strange", "/review"):
        page.goto(path)
        expect(page.locator("h1")).to_be_visible()
        expect(page.locator(".loading")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, path


def test_waiting_and_failure_say_what_to_do(page, review):
    page.goto("/word?term=horze")
    page.get_by_role("alert").get_by_role("link", name="horse").click()
    expect(page.locator("h1")).to_have_text("horse")
    review.write_text("broken\n")
    page.keyboard.type("ja")
    expect(page.locator("#toast")).to_contain_text("Not saved")
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)
    held = []
    page.route("**/api/word*", lambda route: held.append(route))
    page.keyboard.type("/dog\n")
    expect(page.locator("main")).to_contain_text("Reading the corpus")
    held[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("Start wordkin serve again")

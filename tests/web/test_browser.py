"""The page in real Chromium."""

import re

from exporting.export_support import PLAIN
from playwright.sync_api import expect
from web.web_support import EXAMPLE_VIEWS, FORMULA, MARKUP, follow_count, serving

import wordkin
from wordkin.web.app import VIEWS


def test_word_neighbor_comparison_bar_lines_accept_export(page, review):
    page.goto("/")
    page.get_by_role("combobox", name="Word, phrase or pattern").fill("ho")
    page.get_by_role("option", name="hot").click()
    expect(page.locator("h1")).to_have_text("hot")
    page.locator(".neighbors").get_by_role("link", name="cold", exact=True).click()
    expect(page.locator("h1")).to_have_text("hot and cold")
    expect(page.locator(".patterns")).to_contain_text("hot and cold12")
    page.get_by_role("link", name=re.compile("^2 words after: 12 pairs")).click()
    expect(page.locator("h2").first).to_have_text("1–12 of 12 lines")
    expect(page.locator(".line").first).to_contain_text("They blew hot and cold.")
    page.go_back()
    expect(page.locator("h1")).to_have_text("hot and cold")
    page.get_by_role("button", name="Reject").click()
    expect(page.locator("#toast")).to_have_text("Rejected: hot → cold")
    page.locator("h1 a").first.click()
    page.locator(".neighbors").get_by_role("link", name="warm", exact=True).focus()
    page.keyboard.press("a")
    page.get_by_role("link", name="Review").click()
    expect(page.locator(".lead")).to_have_text("1 accepted · 1 rejected")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "synonyms.txt"
    assert download.value.path().read_text().splitlines()[1:] == ["hot => hot, warm"]
    assert review.read_text().splitlines()[1:] == ["hot\tcold\treject", "hot\twarm\taccept"]


def test_the_keyboard_alone_searches_reviews_undoes_and_pages(page, review):
    page.goto("/review")
    expect(page.locator("h1")).to_have_text("Review")
    page.keyboard.type("/tea\n")
    expect(page.locator("h1")).to_have_text("tea")
    first, second = page.locator(".neighbors [data-row] .word").all_text_contents()[:2]
    page.keyboard.press("ArrowDown")
    page.keyboard.type("aru")
    expect(page.locator("#toast")).to_have_text(f"Undone: tea → {second}")
    assert review.read_text().splitlines()[1:] == [f"tea\t{first}\taccept"]
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(f"tea and {second}")
    page.goto("/lines?term=very")
    expect(page.locator("h2").first).to_have_text("1–25 of 360 lines")
    page.keyboard.press("ArrowRight")
    expect(page.locator("h2").first).to_have_text("26–50 of 360 lines")


def test_filters_follow_links_and_counts_open_their_lines(page):
    page.goto("/word?term=very")
    page.get_by_role("button", name="Filter").click()
    page.get_by_label("Field", exact=True).first.select_option("year")
    page.get_by_label("Comparison").select_option("<=")
    page.get_by_label("Value").fill("1901")
    page.keyboard.press("Enter")
    expect(page.locator(".lead")).to_contain_text("60 occurrences")
    page.locator(".collocates").get_by_role("link", name="found").click()
    page.reload()
    expect(page.locator("h2").first).to_have_text("1–25 of 60 lines")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert len(download.value.path().read_bytes().splitlines()) == 61
    page.goto("/compare?first=hot&second=warm")
    follow_count(page, page.locator(".contexts td a.second").first)


def test_markup_in_text_metadata_and_queries_stays_text(page):
    page.goto("/lines?term=strange")
    expect(page.locator(".line").nth(1)).to_contain_text(
        'onerror="window.ran=1"> strange </script><b>bold</b>'
    )
    expect(page.locator(".source").first).to_contain_text(FORMULA)
    page.get_by_role("checkbox", name=MARKUP).click()
    expect(page.locator(".field").first).to_contain_text(MARKUP)
    page.locator(".line").first.click()
    expect(page.locator(".passage blockquote")).to_contain_text(MARKUP)
    page.get_by_role("button", name="Filter").click()
    assert MARKUP in page.locator("#filter option").all_text_contents()
    assert page.locator("body img, body b, body script").count() == 0


def test_markup_as_a_term_stays_text_through_review(page, tmp_path):
    text = "\n\n".join(
        f"left{n} {word} right{n}" for word in ("<b>x</b>", "<img/src=x>|&amp;") for n in range(3)
    )
    corpus = wordkin.build(
        [wordkin.Document(text)], tmp_path / "index", tokens=r"\S+", window=1, strip_html=False, **PLAIN
    )
    with serving(corpus, tmp_path / "review.tsv") as other:
        page.goto(f"{other.base_url}word?term=<b>x</b>")
        page.locator(".neighbors").get_by_role("link", name="<img/src=x>|&amp;").click()
        expect(page.locator("h1")).to_have_text("<b>x</b> and <img/src=x>|&amp;")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("a")
        expect(page.locator("#toast")).to_have_text("Accepted: <b>x</b> → <img/src=x>|&amp;")
        assert page.locator("body img, body b").count() == 0


def test_right_to_left_lines_start_on_the_right(page):
    page.goto("/lines?term=תפוח")
    before, match, after = (
        page.locator(part).first.bounding_box()["x"] for part in (".left", ".match", ".right")
    )
    assert before > match > after


def test_no_view_is_wider_than_a_phone_or_breaks_a_word(page):
    broken = """(words) => words.filter((word) => word.getClientRects().length > 1)
        .map((word) => word.textContent).filter((text) => /^\\w{1,12}$/.test(text))"""
    page.set_viewport_size({"width": 320, "height": 700})
    assert {path.partition("?")[0] for path in EXAMPLE_VIEWS} == set(VIEWS)
    for path in EXAMPLE_VIEWS:
        page.goto(path)
        expect(page.locator("h1")).to_be_visible()
        expect(page.locator(".loading")).to_have_count(0)
        expect(page.locator("main [role=alert], .failure")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, path
        assert page.locator("td .word").evaluate_all(broken) == [], path


def test_a_failure_says_what_to_do(page):
    page.goto("/word?term=horze")
    page.get_by_role("alert").get_by_role("link", name="horse").click()
    expect(page.locator("h1")).to_have_text("horse")
    page.route("**/api/word*", lambda route: route.abort())
    page.keyboard.type("/dog\n")
    expect(page.get_by_role("alert")).to_contain_text("Start wordkin serve again")

"""Searching, filtering and reading lines in real Chromium."""

import re
import threading

from exporting.export_support import PLAIN
from playwright.sync_api import expect
from web.web_support import downloaded, follow_count, serving

import wordkin
from wordkin import Document
from wordkin.stopping import StoppedError, checkpoint
from wordkin.web.routes import ROUTES


def search(page, term):
    page.locator("#query").fill(term)
    page.keyboard.press("Enter")


def test_any_two_terms_can_be_compared(page):
    page.goto("/word?term=civil war")
    page.get_by_role("combobox", name="Compare with").fill("slav")
    page.get_by_role("option", name="slavery").click()
    expect(page.locator("h1")).to_have_text("civil war and slavery")
    page.get_by_role("combobox", name="First term").fill("ho*")
    page.get_by_role("combobox", name="Second term").fill('[word="cold|warm"]')
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text('ho* and [word="cold|warm"]')
    expect(page.locator(".evidence")).to_contain_text("Side by side 12 times")
    expect(page.locator("a.bar").first).to_be_visible()
    expect(page.locator(".decide, .warning")).to_have_count(0)


def test_completions_are_phrases_that_occur_with_their_own_counts(page):
    page.goto("/")
    page.locator("#query").fill("the civil wa")
    expect(page.locator("#search").get_by_role("option")).to_have_text(["the civil war3"])
    page.locator("#query").fill("civil wa")
    expect(page.locator("#search").get_by_role("option")).to_have_text(["civil war3"])  # "civil. Was" is none


def test_a_slip_in_a_phrase_gets_a_phrase_and_the_text_is_kept(page):
    page.goto("/")
    for slip in ("untied states", "unitted staets"):
        search(page, slip)
        expect(page.get_by_role("alert")).to_contain_text(slip)
        expect(page.get_by_role("alert").get_by_role("link")).to_have_text(["united states"])
        expect(page.locator("#query")).to_have_value(slip)


def test_examples_are_at_hand_and_a_pattern_s_error_is_shown_at_its_place(page):
    page.goto("/review")
    page.locator("#query").click()
    page.get_by_role("option", name="words that start so").click()
    expect(page.locator("h1")).to_contain_text("*")
    search(page, '[word="hot"] [colour="red"]')
    expect(page.locator(".pointed")).to_have_text('[word="hot"] [colour="red"]')
    assert page.locator(".pointed").evaluate("(text) => text.firstChild.data") == '[word="hot"] ['


def test_a_filter_outlives_a_context_s_lines_and_whole_corpus_counts_are_labelled(page):
    page.goto("/compare?first=hot&second=warm&where=year<1903")
    expect(page.locator(".lead")).to_contain_text("from the whole corpus, not from the filtered text")
    follow_count(page, page.locator(".contexts td a.first").first)
    page.locator("h1 a.first").click()
    expect(page.locator(".lead")).to_contain_text("in the chosen text, from 3 documents")
    page.get_by_role("link", name="wordkin").click()
    expect(page.locator(".lead")).to_contain_text("The whole corpus, without the filters")


def test_an_open_page_follows_an_addition_and_offers_the_thesauri(page, tmp_path):
    corpus = wordkin.build(
        [Document("one cat sat, one dog sat, one owl sat down")], tmp_path / "index", **PLAIN
    )
    with serving(corpus, tmp_path / "review.tsv") as client:
        page.goto(f"{client.base_url}word?term=cat")
        expect(page.locator(".lead")).to_contain_text("100,000 per million")
        expect(page.get_by_role("button", name="Filter")).to_be_hidden()
        corpus.add([Document("two cat ran, two fox ran, " * 5, "new", {"year": 2000})], threads=1)
        corpus.thesaurus(threads=1)
        corpus.thesaurus(name="late", where="year=2000", **PLAIN)
        search(page, "cat")
        expect(page.locator(".lead")).to_contain_text("150,000 per million")
        expect(page.get_by_role("button", name="Filter")).to_be_visible()
        expect(page.locator(".neighbors")).to_contain_text("owl")
        page.get_by_label("Thesaurus").select_option("late")
        expect(page.locator(".neighbors")).to_contain_text("whose year is 2000")
        expect(page.locator(".neighbors")).not_to_contain_text("owl")


def test_value_suggestions_reach_every_year_and_escape_closes_the_filter(page, tmp_path):
    documents = [Document("word", str(year), {"year": year}) for year in range(1700, 2000)]
    with serving(wordkin.index(documents, tmp_path / "index", threads=1), tmp_path / "review.tsv") as client:
        page.goto(str(client.base_url))
        page.get_by_role("button", name="Filter").click()
        page.get_by_label("Value").fill("199")
        expect(page.locator("datalist option")).to_have_count(10)
        expect(page.locator("datalist option").last).to_have_attribute("value", "1999")
        page.keyboard.press("Escape")
        expect(page.locator("#filter")).to_be_hidden()
        expect(page.get_by_role("button", name="Filter")).to_be_focused()


def test_downloads_hold_the_bars_and_the_metadata_under_names_that_differ(page):
    page.goto("/compare?first=hot&second=cold")
    expect(page.get_by_role("link", name=re.compile("^2 words after: 12 pairs"))).to_be_visible()
    _, bars = downloaded(page, page.locator(".affinity").get_by_role("link", name="CSV"))
    assert [bar["observed"] for bar in bars if bar["low"] == "2"] == ["12"]
    names = set()
    for query in (
        "term=hot",
        "term=cold",
        "term=cold&where=year<1903",
        "term=cold&where=year>1903",
        "term=תפוח",
    ):
        page.goto(f"/lines?{query}&fields=year")
        name, rows = downloaded(page, page.get_by_role("link", name="CSV"))
        assert [row["year"] for row in rows[:25]] == page.locator(".field").all_text_contents()
        names.add(name)
    assert len(names) == 5 and name.startswith("concordance-תפוח-")


def test_lines_are_sorted_sampled_and_given_columns_in_their_address(page, small_corpus):
    def shown(**options):
        width = None if "context" in options else 10
        lines = small_corpus.concordance("very", top=25, width=width, **options).lines
        expect(page.locator(".line")).to_have_text([line.left + line.match + line.right for line in lines])

    page.goto("/lines?term=very")
    page.get_by_label("Order").select_option("right")
    shown(sort="right")
    page.get_by_label("Order").select_option("random")
    page.get_by_role("button", name="Another sample").click()
    shown(sort="random", seed=1)
    page.get_by_label("Context").select_option("sentence")
    shown(sort="random", seed=1, context="sentence")
    expect(page.locator(".field")).to_have_count(25)
    page.get_by_label("year").click()
    expect(page.locator(".field")).to_have_count(0)
    page.reload()
    shown(sort="random", seed=1, context="sentence")
    expect(page.get_by_label("year")).not_to_be_checked()


def test_lines_can_be_narrowed_to_those_with_a_term_nearby(page):
    page.goto("/lines?term=blew")
    page.get_by_role("combobox", name="With a term nearby").fill("cold")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("cold within 5 words of blew")
    expect(page.locator(".line mark")).to_have_text(["cold"] * 12)


def test_a_line_opens_into_its_passage_with_the_whole_source(page):
    page.goto("/lines?term=civil war")
    page.locator(".line").first.click()
    page.reload()
    expect(page.locator(".passage blockquote")).to_contain_text("Slavery ended.")
    expect(page.locator(".passage mark")).to_have_text("civil war")
    expect(page.locator(".passage dd")).to_have_text(["history", "1965", "word 2 of 70 words"])
    page.get_by_role("link", name="Read on").click()
    expect(page.locator("h1")).to_have_text("history")


def test_collocates_show_their_examples_and_an_example_opens_its_passage(page):
    page.goto("/word?term=blew")
    page.get_by_label("Examples").click()
    example = page.locator(".collocates .quotations li", has=page.locator("mark", has_text="cold")).first
    expect(example.locator(".line")).to_have_text("They blew hot and cold.")
    _, rows = downloaded(page, page.locator(".collocates").get_by_role("link", name="CSV"))
    assert "They «blew» hot and cold." in [row["example_1"] for row in rows]
    example.get_by_role("link").click()
    expect(page.locator(".passage mark")).to_have_text(["blew", "cold"])


def test_show_more_keeps_the_place_and_a_count_of_lines_is_a_link(page):
    page.set_viewport_size({"width": 1000, "height": 400})
    page.goto("/word?term=hot&top=3&measure=count")
    expect(page.locator(".loading")).to_have_count(0)
    page.get_by_role("link", name="Show more").last.focus()
    place = page.evaluate("scrollY")
    page.keyboard.press("Enter")
    expect(page.locator(".collocates tbody tr").nth(5)).to_be_attached()
    assert page.evaluate("scrollY") == place > 0
    follow_count(page, page.locator(".collocates td:last-child a").first)


def test_a_mistyped_address_gets_a_page(page):
    assert page.goto("/wrod?term=hot").status == 404
    expect(page.get_by_role("alert")).to_contain_text("There is no page at this address")


def test_a_slow_request_shows_that_it_works_and_stops_when_its_reader_leaves(page, monkeypatch):
    started, stopped = threading.Event(), threading.Event()

    answer = ROUTES["concordance"].answer

    def endless(answers, values):
        if values["term"] != "very":
            return answer(answers, values)
        started.set()
        try:
            for _ in range(3000):
                checkpoint()
                stopped.wait(0.01)
        except StoppedError:
            stopped.set()
            raise

    monkeypatch.setattr(ROUTES["concordance"], "answer", endless)
    for leave in (lambda: search(page, "hot"), page.close):
        started.clear()
        stopped.clear()
        page.goto("/lines?term=very")
        expect(page.locator("body.working main")).to_contain_text("Reading the corpus")
        assert started.wait(20)
        leave()
        assert stopped.wait(20)


def test_a_passage_marks_both_terms_and_keeps_its_match_in_sight(page, changed):
    page.goto(f"{changed}lines?term=mouse&near=rat&distance=3..20&offset=20")
    page.locator(".source").first.click()
    expect(page.locator(".passage mark")).to_have_text([re.compile("[Mm]ouse"), re.compile("[Rr]at")])
    page.set_viewport_size({"width": 400, "height": 500})
    page.get_by_role("link", name="Read on").click()
    expect(page.locator("mark[data-anchor]")).to_be_in_viewport()
    page.go_back()
    page.get_by_role("link", name="Remove the term nearby").click()
    expect(page.locator("h1")).to_have_text("mouse")


def test_a_message_names_the_page_s_controls_and_no_flags(page):
    page.goto("/")
    message = "--where keeps nothing. Lower --min-count. Refresh it with: wordkin thesaurus INDEX --name a"
    shown = page.evaluate("async (text) => (await import('/static/dom.js')).forPage(text)", message)
    assert shown == "The filter keeps nothing. Refresh it with: wordkin thesaurus INDEX --name a"

"""Frequencies, lists and parts in real Chromium: each count opens its lines, and a CSV holds the screen."""

import re

from playwright.sync_api import expect
from web.web_support import ANIMALS, COMPUTERS, downloaded, follow_count, serving

import wordkin


def column(scope, number):
    return scope.locator(f"tbody td:nth-child({number})")


def csv_of(page, scope):
    return downloaded(page, scope.get_by_role("link", name="CSV"))[1]


def test_an_entry_draws_its_frequency_over_time_and_by_any_field(page):
    page.goto("/word?term=blew&bin=5")
    trend = page.locator(".trend")
    expect(trend.locator("a.bar")).to_have_count(3)
    expect(trend.locator(".bar")).to_have_count(5)
    lefts = [bar.bounding_box()["x"] for bar in trend.locator(".bar").all()]
    assert round((lefts[3] - lefts[0]) / (lefts[1] - lefts[0])) == 10  # 1950 lies ten bins after 1900
    assert [row["count"] for row in csv_of(page, trend)] == ["4", "5", "3", "0", "0"]
    trend.get_by_role("link", name=re.compile("^1905-1909: 5 lines")).click()
    expect(page.get_by_role("heading", name="1–5 of 5 lines")).to_be_visible()
    page.go_back()
    page.get_by_label("Field to count by").select_option("id")
    expect(column(trend, 3)).to_have_text(["2"] * 4 + ["1"] * 2)
    follow_count(page, column(trend, 3).first.get_by_role("link"))


def test_several_terms_are_followed_side_by_side(page):
    page.goto("/word?term=hot&bin=10")
    page.get_by_role("link", name="Frequency").click()
    page.get_by_role("combobox", name="Add a term").fill("blew")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("hot, blew")
    expect(column(page, 4)).to_have_text([row["count"] for row in csv_of(page, page)])
    follow_count(page, column(page.locator(".rates").last, 4).first.get_by_role("link"))


def test_strips_show_where_a_term_occurs(page, small_corpus):
    page.goto("/frequency?term=blew")
    page.get_by_label("Where it occurs").check()
    strips, section = small_corpus.frequencies("blew", dispersion=True).strips, page.locator(".dispersion")
    expect(column(section, 3)).to_have_text([str(strip.count) for strip in strips])
    expect(section.locator(".strip i")).to_have_count(sum(len(strip.marks) for strip in strips))
    whole, mark = (section.locator(name).first.bounding_box() for name in (".strip", ".strip i"))
    assert abs(mark["x"] - whole["x"] - strips[0].marks[0] * whole["width"]) < 1
    follow_count(page, column(section, 3).last.get_by_role("link"))


def test_a_second_field_splits_the_groups(page, tmp_path):
    uses = [(1900, "Tory", 1), (1900, "Whig", 2), (1910, "Tory", 3), (1910, "Whig", 4)]
    documents = [
        wordkin.Document("tax " * n, metadata={"year": year, "party": party}) for year, party, n in uses
    ]
    with serving(wordkin.index(documents, tmp_path / "index"), tmp_path / "review.tsv") as client:
        page.goto(f"{client.base_url}frequency?term=tax&by=year&bin=5")
        page.get_by_label("Second field").select_option("party")
        expect(page.locator(".rates h2")).to_have_text(["tax · Tory", "tax · Whig"])
        whigs = page.locator(".rates").last
        expect(column(whigs, 1)).to_have_text(["1900-1904", "1910-1914"])
        expect(column(whigs, 4)).to_have_text(["2", "4"])
        follow_count(page, column(whigs, 4).first.get_by_role("link"))


def test_the_entry_of_a_wildcard_lists_what_it_matched(page, small_corpus):
    page.goto("/word?term=very *")
    rows = small_corpus.frequencies("very *").rows
    expect(column(page.locator(".matched"), 1)).to_have_text([row.key for row in rows])
    expect(page.locator(".quotations .match")).to_have_text([re.compile("^very ")] * 5)
    follow_count(page, column(page.locator(".matched"), 4).last.get_by_role("link"))


def test_fields_show_their_sizes_and_lead_to_their_words(page):
    page.goto("/corpus?bin=50")
    sizes = page.locator(".sizes")
    expect(page.locator(".fields").get_by_role("row", name="year")).to_have_text("yearnumber14")
    expect(column(sizes, 2)).to_have_text(["12", "2"])
    expect(column(sizes, 3)).to_have_text([f"{int(row['words']):,}" for row in csv_of(page, sizes)])
    follow_count(page, column(sizes, 3).last.get_by_role("link"))
    page.go_back()
    sizes.get_by_role("link", name="1950-1999", exact=True).click()
    expect(page.locator(".lead")).to_contain_text("The chosen part: 2 documents")
    expect(column(page, 1).first).to_have_text("was")


def test_the_speakers_of_one_play_are_grouped_filtered_compared_and_shown_beside_lines(page, tmp_path):
    speeches = [("#anne", "The sea is calm tonight."), ("#ben", "Bring my sword, the sword of the sea.")] * 6
    body = "".join(f'<sp who="{who}" born="19{len(who)}0-01-01"><p>{text}</p></sp>' for who, text in speeches)
    (play := tmp_path / "play.xml").write_text(
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{body}</body></text></TEI>'
    )
    with serving(wordkin.index(play, tmp_path / "index"), tmp_path / "review.tsv") as client:
        page.goto(f"{client.base_url}word?term=the")
        expect(column(page.locator(".trend"), 1)).to_have_text(["ben", "anne"])
        follow_count(page, page.locator(".trend").get_by_role("link", name="12"))
        expect(page.locator(".lines .field")).to_have_text(["ben", "1940-01-01"] * 12)
        page.locator(".lines .source").first.click()
        expect(page.locator(".passage dl")).to_contain_text("whoben")
        page.get_by_role("checkbox", name="who").uncheck()
        expect(page.locator(".lines .field")).to_have_count(12)
        page.get_by_role("checkbox", name="born").uncheck()
        expect(page.locator(".lines .field")).to_have_count(0)
        page.goto(f"{client.base_url}corpus")
        expect(column(page.locator(".fields"), 1)).to_contain_text(["whoof <sp>"])
        expect(column(page.locator(".sizes"), 3)).to_have_text(["48", "30"])
        page.locator(".sizes").get_by_role("link", name="keywords").first.click()
        expect(column(page.locator(".keywords").first, 1).first).to_have_text("sword")
        follow_count(page, column(page.locator(".keywords").last, 5).first.get_by_role("link"))


def test_near_duplicates_are_named_beside_the_fields(page, tmp_path):
    text = " ".join(f"w{number}" for number in range(400))
    documents = [
        wordkin.Document(text, "first edition"),
        wordkin.Document(f"A preface. {text}", "second edition"),
    ]
    with serving(wordkin.index(documents, tmp_path / "index"), tmp_path / "review.tsv") as client:
        page.goto(f"{client.base_url}corpus")
        section = page.locator(".duplicates")
        expect(column(section, 1)).to_have_text("first edition 400 wordsrepeats second edition 402 words")
        assert [row["original"] for row in csv_of(page, section)] == ["second edition"]
        assert client.get("/api/duplicates").json()["duplicates"][0]["shared"] == 1


def test_words_runs_and_phrases_are_listed(page, small_corpus):
    page.goto("/list")
    for kind, terms in [
        ("2", [row.key for row in small_corpus.frequencies(length=2, top=100).rows]),
        ("phrases", [phrase.term for phrase in small_corpus.phrases(top=100).phrases]),
    ]:
        page.get_by_label("List").select_option(kind)
        expect(column(page, 1)).to_have_text(terms)
        assert [row["term"] or row["key"] for row in csv_of(page, page)] == terms != []
        follow_count(page, column(page, 4).first.get_by_role("link"))
        page.go_back()


def test_two_parts_are_chosen_and_each_has_its_keywords(page):
    def choose(part, comparison, value):
        form = page.get_by_role("region", name=part)
        form.get_by_label("Comparison").select_option(comparison)
        form.get_by_label("Value").fill(value)
        page.keyboard.press("Enter")
        expect(form.locator(".chips")).to_contain_text(value)

    page.goto("/keywords?measure=llr")
    choose("First part", ">=", "1950")
    first, second = page.locator(".keywords").first, page.locator(".keywords").last
    expect(column(first, 1).first).to_have_text("was")
    expect(column(second, 1).first).to_have_text("found")
    expect(column(second, 5)).to_have_text([row["count"] for row in csv_of(page, second)])
    follow_count(page, column(second, 5).first.get_by_role("link"))
    expect(page.locator(".lead")).to_contain_text("outside the filters: 13 documents")
    page.go_back()
    choose("Second part", "<=", "1901")
    expect(column(second, 5).first).to_have_text("60")
    follow_count(page, column(second, 5).first.get_by_role("link"))
    page.goto("/keywords?where=year>1900&against=year<1903")
    expect(page.locator(".warning").first).to_contain_text("The parts overlap")
    expect(page.locator(".keywords :is(.warning, .loading)")).to_have_count(1)


def test_a_changed_word_leads_the_list_and_opens_in_both_parts(page, changed):
    page.goto(f"{changed}keywords?where=year>=2000&against=year<1950")
    page.get_by_role("link", name="Changes").click()
    changes = page.locator(".changes")
    expect(column(changes, 1).first).to_have_text("mouse")
    expect(column(changes, 3).first).to_have_text("yes")
    assert [row["term"] for row in csv_of(page, changes)] == column(changes, 1).all_text_contents()
    follow_count(page, column(changes, 5).first.get_by_role("link"))
    page.go_back()
    changes.get_by_role("link", name="mouse").click()
    for side, (part, topic) in enumerate([(".first-part", COMPUTERS), (".second-part", ANIMALS)]):
        expect(column(page.locator(part), 4).first).to_have_text("yes")
        assert column(page.locator(part), 1).first.inner_text() in topic
        follow_count(page, column(page.locator(part), 2 + side).first.get_by_role("link"))
        page.go_back()

"""Review in real Chromium: what the page shows as decided is on disk."""

import threading

import pytest
from exporting.export_support import interchangeable, tagged
from playwright.sync_api import expect
from web.web_support import decided, downloaded, serving

from wordkin.exporting.review import Review

WORDS = [f"w{letter}" for letter in "abcdefghijklmno"]


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    return interchangeable(tmp_path_factory.mktemp("many") / "index", WORDS)


@pytest.fixture
def served(many, page, tmp_path):
    """The page of a word with 14 neighbors, and its review file."""
    with serving(many, tmp_path / "review.tsv") as client:
        page.goto(f"{client.base_url}word?term=wa")
        expect(page.locator(".decide")).to_have_count(14)
        yield tmp_path / "review.tsv"


def button(page, row, name):
    return page.locator(".decide").nth(row).get_by_role("button", name=name)


def neighbor(page, row):
    return page.locator(".decide").nth(row).get_attribute("data-neighbor")


def shows(page, row, decision):
    expect(page.locator(".decide").nth(row)).to_have_attribute("data-decision", decision)


def test_typing_on_a_comparison_is_a_search_and_decides_nothing(page, review):
    page.goto("/compare?first=hot&second=cold")
    expect(page.locator(".decide")).to_be_visible()
    page.keyboard.type("ran\n")
    expect(page.locator("h1")).to_have_text("ran")
    page.keyboard.type("large\n")
    expect(page.locator("h1")).to_have_text("large")
    assert not review.exists()


def test_undo_goes_back_through_the_decisions_in_the_order_made(page, served):
    served.write_text(f"term\tneighbor\tdecision\nwa\t{neighbor(page, 2)}\treject\n")
    for row in (1, 2, 0):
        button(page, row, "Accept").click()
    shows(page, 0, "accept")
    page.keyboard.press("u")
    shows(page, 0, "")
    assert sorted(decided(served)) == sorted(f"wa {neighbor(page, row)} accept" for row in (1, 2))
    page.keyboard.type("uu")
    shows(page, 1, "")
    assert decided(served) == [f"wa {neighbor(page, 2)} reject"]


def test_typing_after_going_back_to_a_list_is_a_search(page, served):
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".judging")).to_be_visible()
    page.go_back()
    expect(page.locator(".neighbors td a").first).to_be_focused()
    page.keyboard.type("army")
    expect(page.locator("#query")).to_have_value("army")
    assert not served.exists()


def test_a_key_after_the_last_row_decides_the_next_pair_or_nothing(page, many, tmp_path):
    with serving(many, review := tmp_path / "review.tsv") as client:
        page.goto(f"{client.base_url}queue?terms=wa,wb,wc")
        pairs = page.locator(".queue td:first-child a")
        expect(pairs).to_have_count(25)
        expected = [f"{pairs.last.inner_text()} accept"]
        pairs.last.focus()
        page.keyboard.type("ar")
        expect(pairs).to_have_count(5)
        shows(page, 0, "reject")
        expected += [f"{pairs.first.inner_text()} reject", f"{pairs.last.inner_text()} accept"]
        pairs.last.focus()
        page.keyboard.type("ar")
        shows(page, 4, "accept")
        expect(page.locator(".saving")).to_have_count(0)
        assert decided(review) == [row.replace(" → ", " ") for row in expected]
        page.keyboard.press("u")
        shows(page, 4, "")


def test_undo_leaves_a_later_decision_from_another_tab(page, served):
    button(page, 0, "Accept").click()
    shows(page, 0, "accept")
    served.write_text(f"term\tneighbor\tdecision\nwa\t{neighbor(page, 0)}\treject\n")
    page.keyboard.press("u")
    expect(page.locator("#toast")).to_contain_text("Not undone")
    shows(page, 0, "reject")
    assert decided(served) == [f"wa {neighbor(page, 0)} reject"]


def test_when_the_server_is_away_the_advice_keeps_the_decision(page, served):
    page.route("**/api/decisions", lambda route: route.abort())
    button(page, 0, "Accept").click()
    expect(page.locator("#unsaved")).to_contain_text("and then try again")
    page.unroute("**/api/decisions")
    page.get_by_role("button", name="Try again").click()
    shows(page, 0, "accept")


def test_a_pasted_list_outlives_a_wildcard_and_may_be_long_in_any_script(page, review):
    headwords = "\n".join(["hot", "wa*", *(f"достопримечательность{n}" for n in range(150))])
    page.goto("/queue")
    page.get_by_label("Headwords").fill(headwords)
    page.get_by_role("button", name="Show their pairs").click()
    expect(page.locator(".warning").filter(has_text="wa*")).to_be_visible()
    expect(page.locator(".decide[data-term=hot]").first).to_be_visible()
    expect(page.get_by_label("Headwords")).to_have_value(headwords)


def test_the_export_form_starts_with_the_safe_pairs_and_says_when_it_leaves_them(page, review):
    page.goto("/review")
    chosen = page.get_by_label("Pairs").locator("option:checked")
    expect(chosen).to_have_text("Accepted and safe")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "synonyms.txt"
    page.get_by_label("Kind").select_option("similar")
    expect(chosen).to_have_text("Accepted and unreviewed")


def test_two_tabs_each_show_the_truth_and_the_last_key_is_saved(page, served):
    other = page.context.new_page()
    other.goto(page.url)
    button(page, 0, "Accept").click()
    shows(other, 0, "accept")
    page.route("**/api/decisions?*", lambda route: route.abort())  # so this tab cannot learn of the other
    button(other, 0, "Reject").click()
    shows(other, 0, "reject")
    page.keyboard.press("a")
    shows(other, 0, "accept")
    assert decided(served) == [f"wa {neighbor(page, 0)} accept"]


def test_quick_decisions_outlive_a_reload_while_a_save_is_slow(page, served, monkeypatch):
    released, decide, dialogs = threading.Event(), Review.decide, []
    monkeypatch.setattr(Review, "decide", lambda *given: released.wait(30) and decide(*given))
    page.on("dialog", lambda dialog: (dialogs.append(dialog.type), dialog.accept()))
    page.keyboard.press("ArrowDown")
    page.keyboard.type("a" * 10)
    expect(page.locator(".decide .saving")).to_have_count(10)
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)
    page.reload()
    released.set()
    expect(page.locator("[aria-pressed=true]")).to_have_count(10)
    assert len(decided(served)) == 10 and dialogs == ["beforeunload"]


def test_a_failed_save_stays_marked_after_the_next_succeeds(page, served):
    served.write_text("broken\n")
    button(page, 0, "Accept").click()
    expect(page.locator("#unsaved")).to_contain_text(f"Not saved: accept wa → {neighbor(page, 0)}")
    served.unlink()
    button(page, 1, "Reject").click()
    shows(page, 1, "reject")
    shows(page, 0, "")
    expect(page.locator(".decide.failed")).to_have_attribute("data-neighbor", neighbor(page, 0))
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#unsaved")).to_be_hidden()
    assert decided(served) == [f"wa {neighbor(page, 1)} reject", f"wa {neighbor(page, 0)} accept"]


def test_a_double_click_accepts_and_only_its_own_button_withdraws(page, served):
    button(page, 0, "Accept").dblclick(delay=100)
    expect(page.locator(".saving")).to_have_count(0)
    assert decided(served) == [f"wa {neighbor(page, 0)} accept"]
    button(page, 0, "Withdraw").click()
    shows(page, 0, "")
    assert decided(served) == []


def test_a_decision_both_ways_is_saved_and_undone_as_one(page, served):
    page.get_by_label("Decide both ways").click()
    expect(page.locator("main:not([aria-busy])")).to_be_visible()
    button(page, 0, "Reject").click()
    shows(page, 0, "reject")
    assert decided(served) == [f"wa {neighbor(page, 0)} reject", f"{neighbor(page, 0)} wa reject"]
    page.keyboard.press("u")
    shows(page, 0, "")
    assert decided(served) == []


def test_thirteen_accepted_neighbors_are_all_exported_whatever_a_hidden_field_holds(page, served):
    page.keyboard.press("ArrowDown")
    page.keyboard.type("a" * 13)
    page.get_by_role("link", name="Review").click()
    page.get_by_label("Format").select_option("csv")
    page.get_by_label("Pairs").select_option("all")
    page.reload()
    page.get_by_label("Lowest confidence").fill("-5")
    page.get_by_label("Pairs").select_option("accepted")
    _, rows = downloaded(page, page.get_by_role("button", name="Download"))
    assert sorted(f"wa {row['neighbor']} accept" for row in rows) == sorted(decided(served))
    assert len(rows) == 13


def test_withdrawing_on_one_page_skips_no_pair_of_the_next(page, review):
    review.write_text("".join(f"hot\tw{number}\taccept\n" for number in range(120)))
    page.goto("/review")
    for row in range(3):
        button(page, row, "Withdraw").click()
    expect(page.locator(".lead")).to_have_text("117 accepted · 0 rejected")
    assert neighbor(page, 49) == "w70"
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".decide").first).to_have_attribute("data-neighbor", "w69")
    _, rows = downloaded(page, page.get_by_role("link", name="CSV"))
    assert [row["neighbor"] for row in rows] == [f"w{number}" for number in range(116, -1, -1)]


def test_the_queue_opens_with_the_surest_and_can_show_only_what_is_new(page, tmp_path):
    review, words = tmp_path / "review.tsv", [*WORDS[:6], "cafe", "café"]
    with serving(interchangeable(tmp_path / "index", words), review) as client:
        page.goto(f"{client.base_url}queue?new_only=true")
        page.get_by_label("Headwords").fill("wa, wb\nCafe\nwc\nwd\nabsent")
        page.get_by_role("button", name="Show their pairs").click()
        expect(page.locator(".lead")).to_have_text("35 pairs of 6 headwords · 35 left to decide")
        expect(page.locator(".warning")).to_contain_text("absent")
        pairs = page.locator(".queue td:first-child a")
        first_page = pairs.all_text_contents()
        _, rows = downloaded(page, page.get_by_role("link", name="CSV"))
        assert [f"{row['term']} → {row['neighbor']}" for row in rows] == first_page
        confidences = [float(row["confidence"]) for row in rows]
        assert confidences == sorted(confidences, reverse=True)
        pairs.first.focus()
        page.keyboard.type("aarn")
        expect(pairs).to_have_count(10)
        assert len({*first_page, *pairs.all_text_contents()}) == 35 and len(decided(review)) == 3
        expect(page.locator(".lead")).to_contain_text("32 left")
        page.get_by_role("link", name="Previous").click()
        expect(pairs.first).to_have_text(first_page[3])
        page.get_by_label("Only new").click()
        shows(page, 2, "reject")


def test_a_parsed_corpus_offers_each_reading_and_saves_the_pair_that_is_shown(page, tmp_path):
    review = tmp_path / "review.tsv"
    with serving(tagged(tmp_path / "index"), review) as client:
        page.goto(f"{client.base_url}word?term=expected")
        expect(page.locator("h1")).to_have_text("expectverb")
        page.get_by_role("navigation", name="Parts of speech").get_by_role("link", name="expected").click()
        expect(page.locator("h1")).to_have_text("expectedadj")
        page.goto(f"{client.base_url}compare?first=large&second=expected&second_pos=ADJ")
        expect(page.locator("h1")).to_have_text("largeadj and expectedadj")
        button(page, 0, "Accept").click()
        shows(page, 0, "accept")
        assert decided(review) == ["large expected accept"]
        page.goto(f"{client.base_url}compare?first=light&second=large")
        expect(page.locator("h1")).to_have_text("lightadj and largeadj")
        page.goto(f"{client.base_url}frequency?term=light")
        expect(page.get_by_role("navigation", name="Parts of speech").get_by_role("link")).to_have_count(2)
        page.goto(f"{client.base_url}word?term=large&examples=1")
        expect(page.locator(".collocates .quotations a").first).to_contain_text(":")
        twice = page.locator(".decide[data-neighbor=light]")
        twice.first.get_by_role("button", name="Reject").click()
        expect(twice.and_(page.locator("[data-decision=reject]"))).to_have_count(2)


def test_the_buttons_suit_eyes_and_fingers_and_a_phone_has_the_evidence_and_export_in_sight(page, served):
    contrast = """(button) => {
        const light = (color) => {
            const parts = color.match(/[\\d.]+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
            return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2] + 0.05;
        };
        const style = getComputedStyle(button);
        const ratio = light(style.color) / light(style.backgroundColor);
        return style.opacity * Math.max(ratio, 1 / ratio);
    }"""
    page.set_viewport_size({"width": 375, "height": 667})
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert button(page, 0, "Accept").evaluate(contrast) >= 4.5
    size = button(page, 0, "Reject").bounding_box()
    assert min(size["width"], size["height"]) >= 44
    page.keyboard.press("ArrowDown")
    page.keyboard.type("a" * 12)
    page.keyboard.type("k" * 11)
    expect(page.locator(".dock").get_by_text("side by side").first).to_be_in_viewport()
    page.get_by_role("link", name="Review").click()
    expect(page.get_by_role("button", name="Download")).to_be_in_viewport()

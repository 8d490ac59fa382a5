"""Stop lists and frequency lists, pasted or picked: the page gives what the library gives."""

import io

import openpyxl
import pytest
from playwright.sync_api import expect
from web.web_support import MARKUP, downloaded, follow_count, serving

import wordkin
from wordkin.web.guard import MAX_LIST_BYTES

COUNTS = "\ufeffRank;Word;Frequency\r\n1;she;90.000\r\n2;very;50.000\r\n3;tea;2\r\n4;dog;1\r\n".encode()


def send(client, option, content, file="list.csv", media_type="application/octet-stream"):
    parameters, headers = {"option": option, "file": file}, {"Content-Type": media_type}
    return client.post("/api/lists", params=parameters, content=content, headers=headers)


def first_column(page):
    return page.locator("main tbody td:first-child")


def paste(page, button, text):
    page.get_by_role("button", name=button).click()
    page.get_by_role("dialog").get_by_role("textbox").fill(text)
    page.get_by_role("button", name="Use the pasted list").click()


def test_a_pasted_stop_list_shortens_lists_and_keywords_until_it_is_removed(page, small_corpus):
    def listed(**options):
        return [row.key for row in small_corpus.frequencies(top=100, **options).rows]

    page.goto("/list")
    page.get_by_role("button", name="Stop list").click()
    page.get_by_role("button", name="Cancel").focus()
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Stop list")).to_be_focused()
    paste(page, "Stop list", "# pronouns\nShe\nthem\nwas | as Snowball has it")
    expect(first_column(page)).to_have_text(kept := listed(stop_list=["she", "them", "was"]))
    assert [row["key"] for row in downloaded(page, page.get_by_role("link", name="CSV"))[1]] == kept
    page.get_by_role("link", name="Keywords").click()
    page.goto(f"{page.url}&where=year>=1950&measure=llr")
    expect(first_column(page).first).to_have_text("it")
    page.get_by_role("link", name="Remove the stop list Pasted list").click()
    expect(first_column(page).first).to_have_text("was")


def test_keywords_are_found_against_a_picked_file_and_a_faulty_list_is_not_lost(page, small_corpus, tmp_path):
    (path := tmp_path / "counts.csv").write_bytes(COUNTS)
    expected = small_corpus.keywords(reference_list=path, top=30).keywords
    page.goto("/keywords")
    paste(page, "Frequency list", faulty := "she 12\ntea 0.5")
    expect(page.get_by_role("dialog")).to_contain_text("Pasted list, line 2 has '0.5' for a count")
    expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_value(faulty)
    path.write_bytes(bytes(MAX_LIST_BYTES + 1))
    page.get_by_label("Or pick").set_input_files(path)
    expect(page.get_by_role("dialog")).to_contain_text(f"limit of {MAX_LIST_BYTES >> 20} MiB")
    picked = {"name": f"{MARKUP}.csv", "mimeType": "text/csv", "buffer": COUNTS}
    page.get_by_label("Or pick").set_input_files(picked)
    expect(first_column(page)).to_have_text([keyword.term for keyword in expected])
    second = page.get_by_role("region", name="Second part")
    expect(second).to_contain_text(f"140,003 wordsFrequency list: {MARKUP}.csv")
    follow_count(page, page.locator("tbody td:nth-child(5) a").first)


def test_a_list_of_forms_is_compared_by_form_in_a_corpus_with_lemmas(page, tmp_path):
    corpus = wordkin.index(
        [wordkin.Document("The dogs ran. " * 3 + "A dog runs. " * 4)], tmp_path / "i", lemmas=True
    )
    with serving(corpus, tmp_path / "review.tsv") as client:
        page.goto(f"{client.base_url}keywords")
        paste(page, "Frequency list", "the 500\na 400\nran 90\nruns 80\ndogs 1")
        expect(first_column(page)).to_have_text(["dog", "dogs", "runs", "ran"])
        follow_count(page, page.locator("tbody td:nth-child(5) a").last)


def test_an_export_leaves_out_the_words_of_its_stop_list(page, review):
    review.write_text("hot\twarm\taccept\nhot\tcold\taccept\n")
    page.goto("/review?to=csv&pairs=accepted")
    paste(page, "Stop list", "cold")
    expect(page.get_by_role("link", name="Remove the stop list")).to_be_visible()
    _, rows = downloaded(page, page.get_by_role("button", name="Download"))
    assert [row["neighbor"] for row in rows] == ["warm"]


def test_a_workbook_is_read_by_its_name_s_suffix(client):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in (["word", "count"], ["tea", 7], ["Tea", 2], ["dog", 1]):
        book.active.append(row)
    book.save(content)
    assert send(client, "reference_list", content.getvalue(), "list.xlsx").json()["words"] == 2


def test_a_list_s_name_is_never_opened(client, review):
    (private := review.with_name("private.txt")).write_text("she\n")
    token = send(client, "stop_list", b"found\n", str(private)).json()["token"]
    answer = client.get("/api/frequencies", params={"stop_list": token}).json()
    assert answer["provenance"]["settings"]["stop_words"] == ["found"]
    for option in ("stop_list", "reference_list"):
        response = client.get("/api/keywords", params={"where": "year<1905", option: str(private)})
        assert response.status_code == 400 and "paste it again" in response.json()["error"]


def test_the_lists_that_were_used_last_are_kept(client):
    def found(token):
        return client.get("/api/frequencies", params={"stop_list": token}).status_code == 200

    used, unused = (send(client, "stop_list", word).json()["token"] for word in (b"she", b"tea"))
    for number in range(16):
        assert send(client, "stop_list", f"w{number}").is_success and found(used)
    assert not found(unused)
    assert send(client, "stop_list", b"tea").json()["token"] == unused and found(unused)


@pytest.mark.parametrize(
    ("option", "content", "media_type", "status", "cause"),
    [
        ("stop_list", b"a" * (MAX_LIST_BYTES + 1), "application/octet-stream", 413, "8 MiB"),
        ("stop_list", b"the", "text/plain", 415, "octet-stream"),
        ("stop_list", b"# none\n", "application/octet-stream", 422, "no words"),
        ("stop_list", "été".encode("cp1252"), "application/octet-stream", 422, "not UTF-8"),
        ("reference_list", b"chat,5\nchien,4", "application/octet-stream", 422, "Check its language"),
        ("review", b"the", "application/octet-stream", 400, "stop_list"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_list_that_cannot_serve_is_refused_with_its_cause(
    client, option, content, media_type, status, cause
):
    response = send(client, option, content, media_type=media_type)
    assert response.status_code == status and cause in response.json()["error"]

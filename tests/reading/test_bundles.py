"""Records and small files give the same documents, notes and errors in bundles as one by one."""

import csv
import json
import random
from itertools import accumulate, pairwise, product

import pytest
from front_support import records, same_index, write_records
from hypothesis import example, given, settings
from hypothesis import strategies as st

import wordkin
from wordkin.errors import WordkinError
from wordkin.options.reading import ReadingOptions
from wordkin.reading import limits, small_files
from wordkin.reading.documents import Passage
from wordkin.reading.formats.records.json_kernels import is_utf8
from wordkin.reading.mojibake import without_mojibake
from wordkin.reading.notes import Notes
from wordkin.reading.parts import read_part
from wordkin.reading.planning import plan_parts
from wordkin.storage.strings import padded


@pytest.fixture(autouse=True, scope="module")
def small_bundles():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "LEAST_BUNDLE_BYTES", 1)
        yield


def documents_of(passage):
    if not (bundle := passage.bundle):
        return [(passage.id or "", [tuple(pair) for pair in passage.metadata], passage.text)]
    cells = [tuple(bundle.cells[number].split("\0", 1)) for number in bundle.row_cells]
    spans = pairwise(accumulate(bundle.cell_counts, initial=0))
    return list(zip(bundle.ids.tolist(), (cells[a:b] for a, b in spans), bundle.texts, strict=True))


def outcome(path, bundles, **options):
    """The documents and notes, or the error; and whether any came in a bundle."""
    options, notes = ReadingOptions(**options), Notes()
    try:
        parts = plan_parts([path], options, notes, 1 << 20)
        passages = [passage for part in parts for passage in read_part(part, options, notes, bundles)]
    except WordkinError as error:
        return str(error), False
    documents = [document for passage in passages for document in documents_of(passage) if document[2]]
    return (documents, notes), any(passage.bundle for passage in passages)


def agree(path, **options):
    bundled, used = outcome(path, True, **options)
    assert bundled == outcome(path, False, **options)[0]
    return used


STRINGS = st.one_of(
    st.sampled_from(
        ["", " ", "NA", "null", "<b>a</b>", "&lt;", " a\u00a0", "\u3000", "a\r\nb", "\x00", "\x1f", "1.50"]
    ),
    st.text('ab é€😀"\\/\n\t,{}[]:', max_size=6),
)
NUMBERS = (
    "0 -0 7 -12 0.5 -0.25 0.05 0.00001 1.50 1.0 1e3 123456789.123456789 true false null 18446744073709551616"
)
NESTED = st.recursive(
    STRINGS | st.none(), lambda inner: st.lists(inner) | st.dictionaries(STRINGS, inner), max_leaves=3
)
JSON_STRINGS = st.builds(lambda text, plain: json.dumps(text, ensure_ascii=plain), STRINGS, st.booleans())
VALUES = JSON_STRINGS | st.sampled_from(NUMBERS.split()) | NESTED.map(json.dumps)
MEMBERS = st.dictionaries(
    st.sampled_from(["id", "ID", "a", "b", "é", " c", "", "a.b", "Text"]), VALUES, max_size=4
)
OPTIONS = st.sampled_from(
    [{}, {"skip_bad": True}, {"drop_field": ("a", "folder")}, {"keep_field": ("a",)}, {"id_field": "b"}]
)


@st.composite
def lines(draw):
    members = draw(st.permutations([*draw(MEMBERS).items(), ("text", draw(JSON_STRINGS))]))
    space = draw(st.sampled_from(["", " "]))
    return (
        "{" + f",{space}".join(f"{json.dumps(name)}:{space}{value}" for name, value in members) + "}" + space
    )


@settings(max_examples=300)
@given(st.lists(lines() | st.just(""), min_size=1, max_size=3), OPTIONS)
def test_json_lines(tmp_path_factory, rows, options):
    path = tmp_path_factory.getbasetemp() / "bundles.jsonl"
    path.write_text("".join(f"{row}\n" for row in rows), "utf-8")
    agree(path, **options)


@settings(max_examples=300)
@given(
    st.integers(0, 80),
    st.integers(0, 2),
    st.sampled_from([*' "\\,:{}[]0.-eu\n', "", "\\ud800", '"a":1,']),
)
@example(1, 0, '"folder":"x",')
@example(1, 0, '"text":"x",')
def test_a_damaged_line(tmp_path_factory, at, cut, put):
    line = r'{"text":"a\u00e9\ud83d\ude00","id":10,"a":-0.25,"b":["x\"",{"c":null}],"d":true}'
    path = tmp_path_factory.getbasetemp() / "damaged.jsonl"
    path.write_text(f"{line}\n{line[:at]}{put}{line[at + cut :]}\n", "utf-8")
    agree(path, skip_bad=True)


@given(st.lists(st.tuples(STRINGS, STRINGS, STRINGS, STRINGS), min_size=1, max_size=4), OPTIONS)
def test_tables(tmp_path_factory, rows, options):
    path = tmp_path_factory.getbasetemp() / "bundles.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("", "Text", "a", "b"), *rows])
    agree(path, **options)


def test_usual_records_do_come_in_bundles(tmp_path):
    rows = [{"text": "é\n😀", "tags": ["a", "b"], "user": {"name": None}, "n": 1.5}, {"text": None}]
    assert agree(write_records(tmp_path / "a.jsonl", rows))
    (tmp_path / "a.csv").write_text('id,text\n1,"a, b"\n,c\n')
    assert agree(tmp_path / "a.csv")


@pytest.mark.parametrize("seed", range(6))
def test_small_files(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(small_files, "_FILES_AT_ONCE", 7)
    generator = random.Random(seed)
    pieces = [b"one", b" ", b"\n", b"\r\n", b"\n \n", "é".encode(), b"\xef\xbb\xbf"] * 6 + [b"\xff", b"\0\0"]
    for number in range(40):
        path = tmp_path / f"d{number % 3}" / f"19{number:02}_x.{generator.choice(['txt'] * 5 + ['md'])}"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(b"".join(generator.choices(pieces, k=generator.randrange(8))))
    (tmp_path / "parsed.txt").write_text("# sent_id = 1\n")
    options = [{}, {"lines": "sentences"}, {"name_pattern": "{year}_{name}", "drop_field": ("name",)}]
    assert agree(tmp_path, skip_bad=True, **options[seed % 3])


def test_the_index_is_the_same_to_the_byte(tmp_path, monkeypatch):
    rows = records(60, 2)
    rows[30]["text"] = ["a list", "of paragraphs"]
    source = write_records(tmp_path / "texts.jsonl", rows)
    monkeypatch.setattr(limits, "BLOCK_BYTES", 1000)
    wordkin.index(source, tmp_path / "bundled")
    monkeypatch.setattr(limits, "LEAST_BUNDLE_BYTES", 1 << 30)
    wordkin.index(source, tmp_path / "plain")
    assert same_index(tmp_path / "bundled", tmp_path / "plain")


def test_the_kernel_accepts_the_utf8_that_python_does():
    firsts, seconds = (
        b"\x80\xbf\xc0\xc1\xc2\xdf\xe0\xed\xef\xf0\xf4\xf5\xf8\xff",
        b"a\x80\x8f\x90\x9f\xa0\xbf\xc2",
    )
    for number, codes in enumerate(product(firsts, seconds, b"a\x80\xbf", b"a\x80", b"a\x80")):
        for text in (b"x" * (number % 131) + bytes(codes[:size]) for size in range(1, 6)):
            assert is_utf8(padded(text), len(text)) == (text.decode(errors="ignore").encode() == text), text


@pytest.mark.parametrize("garbled", ["cafÃ©", "voilÃ  tout", "itâ€™s", "sound “café”"])
def test_a_long_text_is_repaired_as_a_short_one_is(garbled):
    def repaired(text):
        return next(without_mojibake([Passage(None, (), text.encode())], None, Notes())).text

    filler = "déjà vu\n" * 3_000
    assert repaired(filler + garbled) == filler.encode() + repaired(garbled)
    assert (repaired(garbled) == garbled.encode()) == garbled.startswith("sound")

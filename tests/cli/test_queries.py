"""Each query on the command line: its JSON keys, its formats, and that Python gives the same."""

import csv
import io

import pytest
from front_support import ANIMALS, records

import wordkin

GOLD = {
    "synonyms": "cat\tdog\thorse\ntea\tmilk\n",
    "ratings": "cat\tdog\t9\ncat\ttea\t1\ntea\tmilk\t8\ngoat\tjuice\t2\n",
    "choices": "cat\tdog\ttea\tsalt\n",
    "blanks": "Add salt and ___ to it\tpepper\tcat\n",
}
# The words typed, the same call in Python, and the keys that scripts rely on.
QUERIES = [
    ("info", lambda c: c.info(), "format_version documents words terms thesauri"),
    ("check", lambda c: c.check(), "status"),
    ("similar cat --top 3", lambda c: c.similar("cat", top=3), "term status frequency neighbors"),
    ("compare cat dog --top 2", lambda c: c.compare("cat", "dog", top=2), "first second score shared"),
    (
        "affinity salt pepper --ordered --within sentence --where year>1902",
        lambda c: c.affinity("salt", "pepper", ordered=True, within="sentence", where="year>1902"),
        "first second frequencies pairs mean_distance geometric gamma skew histogram tail",
    ),
    (
        "collocates tea --window 2 --measure llr --min-count 3 --top 4",
        lambda c: c.collocates("tea", window=2, measure="llr", min_count=3, top=4),
        "term frequency collocates",
    ),
    (
        "concordance pepper --near salt --distance -3..-1 --top 2",
        lambda c: c.concordance("pepper", near="salt", distance=(-3, -1), top=2),
        "term total lines",
    ),
    (
        "choose cat dog tea --method similarity",
        lambda c: c.choose("cat", ["dog", "tea"], method="similarity"),
        "best scores",
    ),
    (
        "complete salt,and,___ pepper cat",
        lambda c: c.complete("salt,and,___", ["pepper", "cat"]),
        "best scores",
    ),
    (
        "evaluate --synonyms synonyms",
        lambda c: c.evaluate(synonyms="synonyms"),
        "invr direct p1 p5 p10 coverage",
    ),
    ("evaluate --ratings ratings", lambda c: c.evaluate(ratings="ratings"), "spearman coverage"),
    (
        "evaluate --choices choices --method skew",
        lambda c: c.evaluate(choices="choices", method="skew"),
        "accuracy coverage",
    ),
    ("evaluate --blanks blanks", lambda c: c.evaluate(blanks="blanks"), "accuracy coverage"),
    ("evaluate --recall", lambda c: c.evaluate(recall=True), "recall"),
    (
        "export --to solr --out out.txt --terms cat tea --top 2 --mutual",
        lambda c: c.export("solr", "out.txt", terms=["cat", "tea"], top=2, mutual=True),
        "files pairs",
    ),
]


def csv_rows(text):
    return list(csv.reader(io.StringIO(text, newline="")))


@pytest.mark.parametrize(("typed", "call", "keys"), QUERIES, ids=[query[0] for query in QUERIES])
def test_every_format_agrees_with_python(cli, built, tmp_path, monkeypatch, typed, call, keys):
    monkeypatch.chdir(tmp_path)
    for name, text in GOLD.items():
        (tmp_path / name).write_text(text)
    command, *words = typed.split()
    result = call(wordkin.open(built))

    (printed,) = cli(command, built, *words, "--format", "json").objects()
    assert printed == result.to_dict()
    assert set(keys.split()) <= set(printed)
    assert printed["provenance"]["version"] == wordkin.__version__
    assert printed["provenance"]["corpus"] == wordkin.open(built).info().provenance["corpus"]
    assert printed["provenance"]["settings"]["tokens"] == "words"

    table = cli(command, built, *words)
    assert table.status == 0 and table.out.strip() and repr(result).startswith(table.out.rstrip("\n"))
    for warning in printed.get("warnings", ()):
        assert warning in table.err and warning not in table.out and warning in repr(result)

    header, *rows = csv_rows(cli(command, built, *words, "--format", "csv").out)
    frame = result.to_pandas()
    assert (header, len(rows)) == (list(frame.columns), len(frame)) and rows
    assert result._repr_html_().startswith("<div")
    with pytest.raises(AttributeError):
        result.provenance = None


def test_the_nested_keys_hold_what_the_text_says(cli, built):
    def ask(*words):
        return cli(words[0], built, *words[1:], "--format", "json").objects()[0]

    text = " ".join(record["text"] for record in records())
    salts, info = text.count("salt"), ask("info")
    assert (info["documents"], info["words"]) == (12, len(text.split()))
    assert info["terms"] == len(set(text.lower().replace(".", "").split()))

    similar = ask("similar", "Cat", "--top", 3)
    assert (similar["term"], similar["status"], similar["frequency"]) == ("cat", "ok", text.count(" cat "))
    assert {neighbor["term"] for neighbor in similar["neighbors"]} == set(ANIMALS) - {"cat"}
    assert {"score", "frequency"} <= set(similar["neighbors"][0])

    affinity = ask("affinity", "pepper", "salt", "--within", "corpus")
    assert affinity["frequencies"] == [salts, salts] and [-2, salts] in affinity["histogram"]
    assert affinity["geometric"]["p"] == pytest.approx(1 / affinity["mean_distance"])
    assert affinity["skew"] == pytest.approx(2 / affinity["gamma"]["shape"] ** 0.5)
    assert affinity["gamma"]["shape"] * affinity["gamma"]["scale"] == pytest.approx(affinity["mean_distance"])

    collocates = ask("collocates", "salt", "--left", 0, "--right", 1)["collocates"]
    assert [(each["term"], each["count"], each["score"]) for each in collocates] == [("and", salts, 14.0)]

    concordance = ask("concordance", "salt and", "--width", 1, "--top", 1)
    (line,) = concordance["lines"]
    assert concordance["total"] == salts and line["document"] == "d0"
    assert (line["left"].strip(), line["match"], line["right"].strip()) == ("Add", "salt and", "pepper")
    assert ask("choose", "cat", "tea", "dog")["best"] == "dog"


def test_an_unknown_term_is_an_error_alone_and_a_row_in_a_batch(cli, built, tmp_path):
    assert "Close spellings: coffee" in cli("similar", built, "cofee").message(1)
    assert "'cofee' is not in the corpus" in cli("affinity", built, "cat", "cofee").message(1)
    batch = cli("similar", built, "cofee", "--format", "json", "cat")
    assert [row["status"] for row in batch.objects()] == ["absent", "ok"]
    assert "cofee" in batch.err
    (tmp_path / "terms").write_text("cofee\n")
    (row,) = cli("similar", built, "--from", tmp_path / "terms", "--format", "json").objects()
    assert (row["status"], row["frequency"], row["neighbors"]) == ("absent", 0, [])


@pytest.mark.parametrize(
    "saved",
    [
        b"salt\tpepper\ncat\tunicorn\nwe drank\ttea|milk\n",
        b"\xef\xbb\xbfsalt;pepper\r\n\r\ncat;unicorn\r\nwe drank;tea|milk",
    ],
)
def test_a_batch_of_pairs_from_a_file(cli, built, tmp_path, saved):
    (tmp_path / "pairs").write_bytes(saved)
    expected = wordkin.open(built).affinity(
        [("salt", "pepper"), ("cat", "unicorn"), ("we drank", "tea|milk")]
    )
    words = "affinity", built, "--from", tmp_path / "pairs", "--format"
    assert cli(*words, "json").objects() == [result.to_dict() for result in expected]
    header, *rows = csv_rows(cli(*words, "csv").out)
    assert [row[header.index("status")] for row in rows] == ["ok", "absent", "ok"]


def test_a_plot_is_written(cli, built, tmp_path):
    assert cli("affinity", built, "salt", "pepper", "--plot", tmp_path / "plot.svg").status == 0
    assert "<svg" in (tmp_path / "plot.svg").read_text()


def test_export_takes_headwords_from_a_file(cli, built, tmp_path):
    (tmp_path / "terms").write_text("cat\n")
    words = "--to", "solr", "--out", tmp_path / "out.txt", "--from", tmp_path / "terms", "--terms", "tea"
    assert cli("export", built, *words, "--top", 2).status == 0
    rules = [line for line in (tmp_path / "out.txt").read_text().splitlines() if not line.startswith("#")]
    assert [rule.split()[0] for rule in rules if rule] == ["cat", "tea"]


def test_serve_is_handed_its_flags(cli, built, monkeypatch):
    calls = []
    monkeypatch.setattr(
        "wordkin.web.server.serve", lambda corpus, **flags: calls.append((corpus.path, flags))
    )
    assert cli("serve", built, "--port", 9000, "--review", "mine.tsv").status == 0
    assert calls == [(built, {"port": 9000, "review": "mine.tsv"})]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("simlar INDEX cat", "no command 'simlar'"),
        ("similar INDEX", "a term, or --from"),
        ("similar INDEX cat --top 0", "--top must be"),
        ("similar INDEX cat --top many", "--top"),
        ("similar INDEX cat --to 3", "--to"),
        ("similar INDEX cat --format xml", "--format"),
        ("affinity INDEX cat", "two terms"),
        ("affinity INDEX civil war cat", "Quote a phrase"),
        ("affinity INDEX cat dog --where year", "year"),
        ("affinity INDEX cat dog --plot plot.bmp", ".png"),
        ("concordance INDEX cat --distance 1..3", "--near"),
        ("evaluate INDEX", "exactly one"),
        ("evaluate INDEX --recall --ratings x", "exactly one"),
        ("evaluate INDEX --recall --method skew", "does not go with --recall"),
        ("export INDEX --to solr", "--out"),
        ("add INDEX more.txt --keep-case", "--keep-case"),
        ("build texts", "--out"),
    ],
)
def test_a_wrong_call_is_status_2(cli, built, typed, said):
    assert said in cli(*(built if word == "INDEX" else word for word in typed.split())).message(2)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("info nowhere", "does not exist"),
        ("info .", "not a wordkin index"),
        ("similar INDEX cat --name other", "default"),
        ("similar INDEX --from nowhere", "nowhere"),
        ("collocates INDEX cat --where colour=red", "year"),
        ("collocates INDEX cat --unit lemma", "no lemmas"),
    ],
)
def test_a_problem_with_the_data_is_status_1(cli, built, tmp_path, monkeypatch, typed, said):
    monkeypatch.chdir(tmp_path)
    assert said in cli(*(built if word == "INDEX" else word for word in typed.split())).message(1)


def test_corpus_text_stays_text_in_every_output(cli, tmp_path):
    text = "=cmd() <script>x</script> word \x1b[31m \x9b \u202e $y$"
    corpus = wordkin.index([wordkin.Document(text, id="@id\x1b[2J\u2028x")], tmp_path / "index")
    words = "concordance", corpus.path, "word", "--format"
    for output in "table", "json":
        assert not set(cli(*words, output).out) & set("\x1b\x9b\u202e\u2028")
    assert cli(*words, "json").objects()[0]["lines"][0]["document"] == "@id\x1b[2J\u2028x"
    assert [cell[:2] for cell in csv_rows(cli(*words, "csv").out)[1][:2]] == ["'@", "'="]
    assert "<script>" not in corpus.concordance("word")._repr_html_()
    assert "\x1b" not in cli("info", tmp_path / "\x1b[2J").message(1)


def test_a_term_may_start_with_a_dash(cli, tmp_path):
    corpus = wordkin.index([wordkin.Document("use -v here")], tmp_path / "index", tokens="whitespace")
    assert cli("concordance", corpus.path, "--format", "json", "--", "-v").objects()[0]["total"] == 1

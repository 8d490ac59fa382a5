"""Small thesauri for the export tests, and ways to read what they export."""

import csv
import random
import shutil
import subprocess
from pathlib import Path

import pytest

import wordkin
from wordkin import Document

AWKWARD = [
    "x,y", "x=>y", "back\\slash", "end\\", "#hash", "c++", "pipe|d", "=sum(1)", "-minus", "@home", '"quoted"',
    "été", "日本語", "שלום", "zoë", "ends=", "<b>bold", "'=marked", "w" * 190,
]  # fmt: skip
PLAIN = {"weight": "ttest", "min_count": 1, "rerank": False, "threads": 1}
ERASED = ["the", "it's", "a-list", "→", "..."]


def rows_of(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def output_of(*command, given="", **options):
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", check=False, **options)
    assert done.returncode == 0, done.stderr
    return [line.split("\t") for line in done.stdout.splitlines()]


def lucene(program, *words):
    """Run a Java program of this folder."""
    folder = Path("/usr/share/java")
    jars = [*folder.glob("lucene-core-8*"), *folder.glob("lucene-analyzers-common-8*")]
    if len(jars) < 2 or not shutil.which("javac"):
        pytest.skip("needs a JDK and Debian's liblucene8-java")
    return output_of("java", "-cp", ":".join(map(str, jars)), Path(__file__).with_name(program), *words)


def mythes_reader(folder):
    """Return a function that looks words up in an export with libmythes."""
    if not shutil.which("g++") or not Path("/usr/include/mythes.hxx").exists():
        pytest.skip("needs g++ and Debian's libmythes-dev")
    program = folder / "read"
    output_of("g++", Path(__file__).with_name("read_mythes.cpp"), "-o", program, "-lmythes-1.2")

    def look_up(report, words):
        encoding, *rows = output_of(program, *reversed(report.files), given="\n".join(words))
        assert encoding == ["UTF-8"]
        return rows

    return look_up


def interchangeable(folder, words):
    """A corpus in which every one of the words is a neighbor of every other."""
    text = "\n\n".join(f"left{n} {word} right{n}" for word in words for n in range(3))
    return wordkin.build([Document(text)], folder, tokens=r"\S+", window=1, **PLAIN)


def with_a_phrase(folder):
    """The phrase "web server" is used just as "httpd" is."""
    frames = ["restart {} now", "configure {} safely", "install {} first"]
    texts = [frame.format(name) for frame in frames for name in ("web server", "httpd")]
    texts += ["spiders spin web threads", "tip server well"]
    return wordkin.build([Document(text) for text in texts], folder, window=1, **PLAIN)


def zipfian(folder, seed):
    generator, words = random.Random(seed), [f"w{number}" for number in range(40)]
    weights = [1 / rank for rank in range(1, 41)]
    documents = [Document(" ".join(generator.choices(words, weights, k=400))) for _ in range(8)]
    return wordkin.build(documents, folder, min_count=2, neighbors=12, threads=1)


def _of_pairs(folder, pairs):
    """Each sentence is a word that depends on another: (form, lemma, tag, relation, head, the head's tag)."""
    sentence = "1\t{0}\t{1}\t{2}\t_\t_\t2\t{3}\t_\t_\n2\t{4}\t{4}\t{5}\t_\t_\t0\troot\t_\t_\n\n"
    source = folder.with_suffix(".conllu")
    source.write_text("".join(sentence.format(*pair) for pair in pairs))
    return wordkin.build([source], folder, **PLAIN)


def parsed(folder):
    """One word is both a noun and an adjective."""
    nouns, adjectives = (
        ("light", "lamp", "light", "lamp", "torch"),
        ("light", "slim", "light", "slim", "light"),
    )
    pairs = [(noun, noun, "NOUN", "nsubj", "shine", "VERB") for noun in nouns]
    return _of_pairs(folder, pairs + [(word, word, "ADJ", "amod", "bag", "NOUN") for word in adjectives])


def tagged(folder):
    """The adjective "expected" is rarer than the verb's form, and "light" describes under two tags."""
    words = [("large", "ADJ"), ("expected", "ADJ"), ("light", "ADJ"), ("light", "VERB")] * 2
    pairs = [(word, word, tag, "amod", "bag", "NOUN") for word, tag in words]
    return _of_pairs(folder, pairs + [("expected", "expect", "VERB", "xcomp", "seem", "VERB")] * 6)

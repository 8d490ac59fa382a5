"""A corpus in which it is known which use is which: "crane" and "red wing" each occur in two topics."""

import random
import shutil

import pytest

import wordkin

TOPICS = 8


def document(generator, topic, extra):
    """Each topic has its own verbs, adjectives and nouns. `extra` words stand where its nouns do."""

    def word(kind, count):
        return f"{kind}{'abcdefgh'[topic]}{'abcdefghijklmnopqrst'[generator.randrange(count)]}"

    def noun():
        return generator.choice(extra) if extra and generator.random() < 0.04 else word("noun", 20)

    sentences = (f"the {word('adj', 10)} {noun()} {word('verb', 10)} a {noun()}." for _ in range(25))
    return wordkin.Document("\n".join(sentences), metadata={"topic": topic})


@pytest.fixture(scope="session")
def documents():
    generator, extra = random.Random(3), {0: ["crane", "red wing"], 1: ["crane", "red wing"], 2: ["heron"]}
    sizes = [150, 70, *[80] * (TOPICS - 2)]
    made = [
        document(generator, topic, extra.get(topic)) for topic in range(TOPICS) for _ in range(sizes[topic])
    ]
    generator.shuffle(made)
    made.append(wordkin.Document("the adjaa oddity verbaa a oddity.\n" * 4, metadata={"topic": 0}))
    return [wordkin.Document(each.text, f"d{number}", each.metadata) for number, each in enumerate(made)]


@pytest.fixture(scope="session")
def corpus(tmp_path_factory, documents):
    """Tests only read this one."""
    return wordkin.build(documents, tmp_path_factory.mktemp("senses") / "index")


@pytest.fixture
def own(corpus, tmp_path):
    """A copy, for a test that keeps entries beside it or writes to it."""
    return wordkin.open(shutil.copytree(corpus.path, tmp_path / "index"))

import random

import pytest

import wordkin


@pytest.fixture(scope="session")
def class_sentences():
    """Words of one class, such as c3w0 to c3w19, fill the same slots."""
    generator = random.Random(1)
    follows = [generator.sample(range(30), 3) for _ in range(30)]
    sentences = []
    for _ in range(6000):
        classes = [generator.randrange(30)]
        while len(classes) < 9:
            classes.append(generator.choice(follows[classes[-1]]))
        members = generator.choices(range(20), [1 / rank for rank in range(1, 21)], k=len(classes))
        sentences.append([f"c{kind}w{member}" for kind, member in zip(classes, members, strict=True)])
    return sentences


@pytest.fixture(scope="session")
def class_documents(class_sentences):
    return [wordkin.Document("\n".join(map(" ".join, class_sentences[part::8]))) for part in range(8)]


@pytest.fixture(scope="session")
def classes(tmp_path_factory, class_documents):
    return wordkin.build(class_documents, tmp_path_factory.mktemp("classes") / "index")

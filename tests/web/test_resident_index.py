import numpy as np
import pytest
from support import make_index, random_corpus, texts_of

from wordkin.lookup.resident import ResidentIndex


@pytest.mark.parametrize("segment_words", [None, 40])
def test_terms_in_memory_are_the_words_of_the_text(tmp_path, segment_words):
    corpus = random_corpus(seed=5)
    words = [word for document in corpus for sentence in document for word in sentence]
    stored = make_index(tmp_path / "index", texts_of(corpus), segment_words)
    index = ResidentIndex(stored.folder, stored.manifest)
    positions = np.random.default_rng(0).permutation(np.arange(-3, len(words) + 3))
    from_files = index.terms_at(positions, "form").tolist()
    index.load("form")
    index.segment = None  # so that the files cannot answer
    terms = index.terms_at(positions, "form").tolist()
    assert terms == from_files
    assert [index.vocabulary("form").label(term)[0] if term >= 0 else None for term in terms] == [
        words[position] if 0 <= position < len(words) else None for position in positions
    ]

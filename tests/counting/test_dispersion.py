"""The strips of `frequencies --dispersion`, against plain counting."""

from collections import Counter

import pytest
from affinity.affinity_support import strict_json, words_of
from queries import corpus_of
from support import make_index

from wordkin import Document


def marks(words, term):
    return tuple(sorted({n * 1000 // len(words) / 1000 for n, w in enumerate(words) if w.text == term}))


@pytest.mark.parametrize("group", [None, "a", "b"])
@pytest.mark.parametrize("case", range(2, 6))
def test_strips_equal_plain_counting(corpora, case, group):
    text, index = corpora[case]
    words, corpus = words_of(text, group), corpus_of(index)
    term = words[len(words) // 2].text
    result = corpus.frequencies(term, dispersion=True, top=1000, where=[f"group={group}"] if group else [])
    sizes, counts = Counter(w.document for w in words), Counter(w.document for w in words if w.text == term)
    whole, *documents = result.strips
    assert (whole.document, whole.count, whole.marks) == (None, counts.total(), marks(words, term))
    gaps = [abs(counts[d] / counts.total() - sizes[d] / len(words)) for d in sizes]
    assert whole.dp == (pytest.approx(sum(gaps) / 2) if len(sizes) > 1 else None)
    assert [(strip.count, strip.words, strip.marks) for strip in documents] == [
        (count, sizes[d], marks([w for w in words if w.document == d], term)) for d, count in counts.items()
    ]
    assert [corpus.concordance(row.query, where=row.where).total for row in result.rows] == [*counts.values()]
    assert len(strict_json(result)["strips"]) == len(result.strips)


def test_the_plot_and_the_table_place_each_mark(tmp_path):
    texts = {"a $b$": "cat x x x", "none": "x x x x", "most": "x x cat cat"}
    corpus = corpus_of(make_index(tmp_path, [Document(text, id=name) for name, text in texts.items()]))
    result = corpus.frequencies(["cat", "absent"], dispersion=True, top=1)
    assert [(strip.document, strip.count) for strip in result.strips] == [(None, 3), ("most", 2), (None, 0)]
    assert "." * 25 + ":" + "." * 11 + ":" + "." * 12 in repr(result) and "use --top" in repr(result)
    (axes,) = result.plot(tmp_path / "strips.svg").axes
    assert list(axes.collections[1].get_positions()) == [50, 75]

"""A stop list takes rows out of a list, and changes none of the others."""

import pytest
from queries import corpus_of
from support import make_index

from wordkin.errors import UsageError


@pytest.mark.parametrize("length", [1, 2])
@pytest.mark.parametrize("case", range(2, 6))
def test_the_other_rows_stay_as_they_are(corpora, case, length):
    corpus = corpus_of(corpora[case][1])
    stopped = corpus.frequencies(top=1).rows[0].key
    options = {"length": length, "top": 1000, "min_count": 1}
    rows = corpus.frequencies(**options).rows
    assert corpus.frequencies(**options, stop_list=[stopped.upper(), "absent"]).rows == tuple(
        row for row in rows if stopped not in row.key.split()
    )
    keywords = corpus.keywords(where="group=a", **options).keywords
    stopped = keywords[0].term.split()[0]
    result = corpus.keywords(where="group=a", stop_list=[stopped], **options)
    assert result.keywords == tuple(keyword for keyword in keywords if stopped not in keyword.term.split())
    assert result.provenance["settings"]["stop_words"] == (stopped,)


@pytest.mark.parametrize("term", ["as * as", '"As" [] "as"'])
def test_a_word_that_the_term_names_stops_nothing(tmp_path, term):
    corpus = corpus_of(make_index(tmp_path, ["As big as. As such as. As such as. As old as."]))
    (stop_list := tmp_path / "stop.txt").write_text("# common\nas\nsuch\n")
    rows = corpus.frequencies(term, stop_list=stop_list, top=2).rows
    assert [row.key for row in rows] == ["as big as", "as old as"]
    with pytest.raises(UsageError, match="--stop-list shortens"):
        corpus.frequencies(term, stop_list=stop_list, by="id")

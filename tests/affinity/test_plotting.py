import pytest
from lxml import etree
from queries import affinities, affinity
from support import make_index

from wordkin.errors import UsageError, WordkinError


@pytest.mark.parametrize("baseline", ["chance", "document"])
def test_the_figure_draws_the_result(corpora, baseline):
    result = affinity(corpora[5][1], "w0", "w1", baseline=baseline, where="group=a")
    figure = result.plot()
    upper, lower = figure.axes
    heights, edges, _ = upper.patches[0].get_data()
    assert (heights * (edges[1:] - edges[:-1])).sum() == pytest.approx(result.pairs, rel=0.05)
    assert [line.get_label().split()[0] for line in upper.lines] == ["gamma", "geometric", "chance"]
    assert list(lower.lines[1].get_ydata()) == [ratio.cumulative for ratio in result.ratios]
    assert upper.get_xscale() == "log"
    assert "where group=a" in figure.get_suptitle()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", [r"$\x$ b", r"b $\x$", "b", r"$\x$ b $\x$ b"])
def test_odd_terms_and_empty_results_are_drawn(tmp_path, text):
    index = make_index(tmp_path / "index", [text], tokens="whitespace")
    (result,) = affinities(index, [(r"$\x$", "b")], ordered=True)
    assert r"$\x$" in result.plot(tmp_path / "plot.SVG").get_suptitle()
    assert etree.parse(tmp_path / "plot.SVG").getroot().tag.endswith("svg")


def test_files(corpora, tmp_path):
    result = affinity(corpora[5][1], "w0", "w1")
    result.plot(tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(UsageError, match="must end in"):
        result.plot(tmp_path / "plot.doc")
    with pytest.raises(WordkinError, match="Cannot write"):
        result.plot(tmp_path / "missing" / "plot.png")

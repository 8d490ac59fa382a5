"""Real treebanks, vertical files and novels, against their published counts."""

import pytest
from indexing.indexing_support import build, public_files
from lxml import etree

from wordkin.errors import WordkinError
from wordkin.lookup.words import split_terms
from wordkin.options.words import WordOptions


@pytest.mark.parametrize(
    ("pattern", "tokens", "sentences"),
    [
        ("conllu/en_ewt*", 254_818, 16_622),
        ("conllu/de_gsd*", 12_480, 799),
        ("conllu/fr_gsd*", 35_721, 1_476),
        ("conllu/hi_pud*", 23_829, 1_000),
        ("conllu/tr_boun*", 12_289, 979),
        ("conllu/zh_gsdsimp*", 12_663, 500),
        ("vertical/*athens*", 1_021, None),
        ("vertical/*chatham*", 1_118, None),
        ("vertical/*cleveland*", 649, None),
    ],
)
def test_words_and_punctuation_add_up_to_the_published_count(tmp_path, pattern, tokens, sentences):
    index = build(tmp_path, public_files(pattern)).index
    assert index.words + index.manifest.punctuation == tokens
    assert index.has_parses == (sentences is not None)
    assert sentences in (None, index.manifest.sentences)


def test_every_valid_conllu_case_is_read(tmp_path):
    for path in public_files("conllu-valid/*.conllu"):
        rows = [line for line in path.read_text("utf-8").split("\n") if line.partition("\t")[0].isdigit()]
        if rows:
            index = build(tmp_path / path.stem, [path]).index
            assert index.words + index.manifest.punctuation == len(rows)
        else:
            with pytest.raises(WordkinError, match="no words"):
                build(tmp_path / path.stem, [path])


def test_a_novel_gives_the_words_of_its_body(tmp_path):
    for path in public_files("tei/*.xml"):
        body = etree.parse(path).find(".//{*}body")
        etree.strip_elements(body, "{*}note", with_tail=False)
        for block in body.iter("{*}p", "{*}head", "{*}l", "{*}label", "{*}trailer"):
            block.tail = f" {block.tail or ''}"
        built = build(tmp_path / path.stem, [path])
        assert built.words() == split_terms("".join(body.itertext()), WordOptions())
        assert {"title", "author"} <= set(built.index.documents.fields)

"""Which tags split lemmas by inflection, against plain Python."""

import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from wordkin.indexing.segments.tag_sets import _inflecting_tags
from wordkin.storage.files import SCRATCH, write_arrays
from wordkin.storage.strings import Strings

UNKNOWN = {"VV0", "VVZ", "N1", "ég", "ém"}


def plainly(counts):
    families, split = defaultdict(Counter), Counter()
    for (lemma, tag), count in counts.items():
        families[lemma, tag[:1]][tag] = count
    for tags in families.values():
        if tags.keys() & UNKNOWN:
            split.update(dict(tags.most_common()[1:]))
    return [tag for tag, _ in split.most_common()] if split.total() >= 0.01 * counts.total() else []


@pytest.mark.parametrize("lemmas", [3, 40, 300, 100_000])
def test_the_tags_that_split_lemmas(tmp_path, lemmas):
    (tmp_path / SCRATCH).mkdir()
    generator, tags = random.Random(lemmas), [*sorted(UNKNOWN), "VERB", "NOUN", "NUM", "ADJ", ""]
    segments = [
        Counter((f"w{generator.randrange(lemmas)}", generator.choice(tags)) for _ in range(80))
        for _ in range(5)
    ]
    files = [
        write_arrays(
            tmp_path,
            "terms",
            Strings.of(map("\t".join, each)).arrays("lemma") | {"lemma.counts": np.array([*each.values()])},
        )
        for each in segments
    ]
    expected = plainly(sum(segments, Counter()))
    assert bool(expected) == (lemmas < 1_000)
    assert _inflecting_tags(tmp_path, files, UNKNOWN) == expected

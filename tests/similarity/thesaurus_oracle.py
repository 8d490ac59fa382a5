"""The thesaurus in plain Python, from the formulas."""

import math
from collections import Counter, defaultdict


def window_counts(sentences, window=2, min_count=1, context_min_count=1):
    frequencies = Counter(word for sentence in sentences for word in sentence)
    counts = {word: Counter() for word, count in frequencies.items() if count >= min_count}
    for sentence in sentences:
        for at, word in enumerate(sentence):
            if word in counts:
                counts[word].update(
                    context
                    for context in contexts_around(sentence, at, at, window)
                    if frequencies[context[1]] >= context_min_count
                )
    return counts, frequencies


def contexts_around(sentence, first, last, window):
    before = [(f"-{step}", sentence[first - step]) for step in range(1, window + 1) if first - step >= 0]
    after = [
        (f"+{step}", sentence[last + step]) for step in range(1, window + 1) if last + step < len(sentence)
    ]
    return before + after


class Weigher:
    def __init__(self, counts, few=100):
        self.few = few
        self.terms = len(counts)
        self.of_context, self.holders, self.of_relation = Counter(), Counter(), Counter()
        for row in counts.values():
            self.of_context.update(row)
            self.holders.update(row.keys())
        for context, count in self.of_context.items():
            self.of_relation[context[0]] += count
        self.total = self.of_context.total()
        self.smoothed_total = sum(count**0.75 for count in self.of_context.values())

    def _value(self, name, row, context):
        f, fw, fa, n, total = (
            row[context],
            row.total(),
            self.of_context[context],
            self.holders[context],
            self.total,
        )
        p, pw, pa = f / total, fw / total, fa / total
        mi, ttest, log = math.log(p / (pw * pa)), (p - pw * pa) / math.sqrt(pw * pa), math.log2(f + 1)
        if name in ("chi2", "llr", "mi", "ttest", "milog", "ttestlog") and f * total <= fw * fa:
            return 0
        seen = [f, fw - f, fa - f, total - fw - fa + f]
        expected = [a * b / total for a in (fw, total - fw) for b in (fa, total - fa)]
        cells = list(zip(seen, expected, strict=True))
        in_relation = sum(count for other, count in row.items() if other[0] == context[0])
        return {
            "identity": lambda: 1,
            "freq": lambda: f,
            "relfreq": lambda: f / fw,
            "tfidf": lambda: f / n,
            "gref94": lambda: log / math.log2(n + 1),
            "lin98a": lambda: math.log(f * self.of_relation[context[0]] / (in_relation * fa)),
            "lin98b": lambda: -math.log(n / self.terms),
            "dice": lambda: 2 * p / (pw + pa),
            "mi": lambda: mi,
            "ttest": lambda: ttest,
            "milog": lambda: mi * log,
            "ttestlog": lambda: ttest * log,
            "chi2": lambda: sum((o - e) ** 2 / e for o, e in cells),
            "llr": lambda: 2 * sum(o * math.log(o / e) for o, e in cells if o),
            "smilog": lambda: (
                math.log(f / fw / (fa**0.75 / self.smoothed_total))
                * log
                * (n <= self.few or (f > expected[0] and 2 * (f * mi - f + expected[0]) > 2))
            ),
        }[name]()

    def vector(self, name, row):
        return {context: value for context in row if (value := self._value(name, row, context)) > 0}


def similarity(measure, x, y):
    if measure.startswith("set-"):
        shared, sizes = len(x.keys() & y.keys()), (len(x), len(y))
        divisor = {
            "set-jaccard": len(x.keys() | y.keys()),
            "set-dice": sum(sizes) / 2,
            "set-cosine": math.sqrt(math.prod(sizes)),
        }[measure]
        return shared / divisor if shared else 0
    pairs = [(x.get(context, 0), y.get(context, 0)) for context in x.keys() | y.keys()]
    if not any(a and b for a, b in pairs):
        return 0
    total, product = sum(map(sum, pairs)), sum(a * b for a, b in pairs)
    return {
        "jaccard": sum(map(min, pairs)) / sum(map(max, pairs)),
        "dice-min": 2 * sum(map(min, pairs)) / total,
        "lin": sum(a + b for a, b in pairs if a and b) / total,
        "cosine": product / math.hypot(*x.values()) / math.hypot(*y.values()),
        "dice": product / total,
    }[measure]


def all_scores(vectors, measure):
    """For each term, the positive score of each other term."""
    scores = defaultdict(dict)
    for term, vector in vectors.items():
        for other, theirs in vectors.items():
            if other != term and (score := similarity(measure, vector, theirs)):
                scores[term][other] = score
    return scores

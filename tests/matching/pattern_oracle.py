"""A plain backtracking matcher, and random patterns and corpora to compare it with the real one."""

import random
import re

from support import make_index

WORDS = ["a", "a", "A", "b", "ab", "ba", "c"]
MARKS = [",", "!", "("]
TESTS = [
    *[("word", value) for value in ("a", "A", "a.*", ".*a", "[ab]+", ",", "!|b", r"\(", "(?i)A")],
    *[("lc", value) for value in ("a", "b", "c", "a|c", ".*b", "..", "[^a]")],
]
ANNOTATED_TESTS = [
    ("pos", "NOUN"),
    ("pos", "PUNCT|VERB"),
    ("lemma", "a"),
    ("lemma", "b.*"),
    ("tag", "T1"),
    ("tag", ""),
]


def token(word):
    mark = word in MARKS
    pos = "PUNCT" if mark else "NOUN" if word[0] in "aA" else "VERB"
    return {
        "word": word,
        "lc": word.lower(),
        "lemma": word[0].lower(),
        "pos": pos,
        "tag": "T1" * (word in "b,"),
    }


def random_documents(seed, annotated):
    """Documents of sentences of tokens. In raw text a sentence is a line, with a word and no inner stop."""
    pick = random.Random(seed)

    def sentence(first):
        tokens = [
            pick.choice(WORDS + MARKS if annotated else [*WORDS, ",", "("]) for _ in range(pick.randint(1, 7))
        ]
        if (first or not annotated) and not set(tokens) & set(WORDS):
            tokens.insert(pick.randint(0, len(tokens)), "b")
        return tokens + ["!"] * (pick.random() < 0.4)

    documents = [[sentence(n == 0) for n in range(pick.randint(1, 4))] for _ in range(6)]
    for document in documents:
        pick.shuffle(document)
    return documents


def indexed(folder, documents, annotated, segment_words):
    if not annotated:
        return make_index(
            folder, ["\n".join(map(" ".join, document)) for document in documents], segment_words
        )
    rows = []
    for number, document in enumerate(documents):
        rows.append(f"# newdoc id = document:{number + 1}")
        for sentence in document:
            for place, each in enumerate(map(token, sentence), 1):
                rows.append(
                    f"{place}\t{each['word']}\t{each['lemma']}\t{each['pos']}\t{each['tag'] or '_'}"
                    + "\t_" * 5
                )
            rows.append("")
    folder.mkdir()
    (folder / "a.conllu").write_text("\n".join(rows) + "\n")
    return make_index(folder / "index", [folder / "a.conllu"], segment_words)


def random_test(pick, tests, depth=0):
    """Its text, and a function of a token."""
    kind = pick.choice(["=", "=", "=", "=", "!=", "!", "&", "|"][: 5 if depth > 1 else None])
    if kind in ("=", "!="):
        name, value = pick.choice(tests)
        flags = re.IGNORECASE if name in ("lc", "lemma") else 0
        return f'{name}{kind}"{value}"', lambda t: bool(re.fullmatch(value, t[name], flags)) == (kind == "=")
    (one, first), (other, second) = random_test(pick, tests, depth + 1), random_test(pick, tests, depth + 1)
    if kind == "!":
        return f"!({one})", lambda t: not first(t)
    return f"({one} {kind} {other})", lambda t: (all if kind == "&" else any)([first(t), second(t)])


def random_node(pick, tests, depth=0):
    """Its text, and a generator of the places at which a match from a place may end."""
    kind = pick.choice(
        ["token"] * 5 + ["any", "border", "repeat", "repeat", "chain", "either"][: 2 if depth > 1 else None]
    )
    if kind in ("token", "any"):
        text, passes = random_test(pick, tests) if kind == "token" else ("", lambda t: True)
        return f"[{text}]", lambda tokens, at: [at + 1] if at < len(tokens) and passes(tokens[at]) else []
    if kind == "border":
        if pick.random() < 0.5:
            return "<s>", lambda tokens, at: [at] if at < len(tokens) and tokens[at]["first"] else []
        return "</s>", lambda tokens, at: [at] if at and (at == len(tokens) or tokens[at]["first"]) else []
    (one, first), (other, second) = random_node(pick, tests, depth + 1), random_node(pick, tests, depth + 1)
    if kind == "chain":
        return f"({one} {other})", lambda tokens, at: [
            z for y in first(tokens, at) for z in second(tokens, y)
        ]
    if kind == "either":
        return f"({one} | {other})", lambda tokens, at: [*first(tokens, at), *second(tokens, at)]
    sign, least, most = pick.choice(
        [("?", 0, 1), ("*", 0, 99), ("+", 1, 99), ("{2}", 2, 2), ("{1,3}", 1, 3), ("{2,}", 2, 99)]
    )

    def repeated(tokens, at):
        places, ends = {at}, set()
        for times in range(min(most, len(tokens) + 2) + 1):
            ends |= places if times >= least else set()
            places = {end for place in places for end in first(tokens, place)}
        return ends

    return f"({one}){sign}", repeated


def random_pattern(seed, annotated):
    """Its text, and a function from a document to the start and stop of each match."""
    pick = random.Random(seed)
    tests = TESTS + ANNOTATED_TESTS * annotated
    items = [random_node(pick, tests) for _ in range(pick.randint(1, 3))]
    if seed % 4 == 0:  # a plain row of tokens, which has a short cut
        items = [random_node(pick, tests, 2) for _ in range(pick.randint(2, 4))]
    labeled, within, equal = pick.random() < 0.15, pick.random() < 0.3, pick.random() < 0.7
    text = " ".join(text for text, _ in items)
    text = f"1:[] {text} 2:[] & 1.lc {'=' if equal else '!='} 2.lc" if labeled else text

    def matches(document):
        tokens = [token(word) | {"first": n == 0} for sentence in document for n, word in enumerate(sentence)]
        for start in range(len(tokens)):
            ends = {start + labeled}
            for _, item in items:
                ends = {end for at in ends for end in item(tokens, at)}
            if labeled:
                ends = {
                    e + 1
                    for e in ends
                    if e < len(tokens) and (tokens[e]["lc"] == tokens[start]["lc"]) == equal
                }
            ends = [end for end in ends if not (within and any(t["first"] for t in tokens[start + 1 : end]))]
            if ends:
                yield tokens, start, min(ends)

    return text + " within <s/>" * within, matches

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
    ("lemma", "A"),
    ("lemma_lc", "A"),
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
        "lemma": word[0],
        "lemma_lc": word[0].lower(),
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
        flags = re.IGNORECASE if name in ("lc", "lemma_lc") else 0
        return f'{name}{kind}"{value}"', lambda t: bool(re.fullmatch(value, t[name], flags)) == (kind == "=")
    (one, first), (other, second) = random_test(pick, tests, depth + 1), random_test(pick, tests, depth + 1)
    if kind == "!":
        return f"!({one})", lambda t: not first(t)
    return f"({one} {kind} {other})", lambda t: (all if kind == "&" else any)([first(t), second(t)])


def random_node(pick, tests, depth=0):
    """Its text, and the node: its kind, and then its parts."""
    kind = pick.choice(
        ["token"] * 5 + ["any", "border", "repeat", "repeat", "chain", "either"][: 2 if depth > 1 else None]
    )
    if kind in ("token", "any"):
        text, passes = random_test(pick, tests) if kind == "token" else ("", lambda t: True)
        return f"[{text}]", ("token", passes)
    if kind == "border":
        tag = pick.choice(["<s>", "</s>"])
        return tag, (tag,)
    (one, first), (other, second) = random_node(pick, tests, depth + 1), random_node(pick, tests, depth + 1)
    if kind != "repeat":
        return f"({one} {'| ' * (kind == 'either')}{other})", (kind, first, second)
    sign, least, most = pick.choice(
        [("?", 0, 1), ("*", 0, 99), ("+", 1, 99), ("{2}", 2, 2), ("{1,3}", 1, 3), ("{2,}", 2, 99)]
    )
    return f"({one}){sign}", ("repeat", first, least, most)


def all_ends(node, tokens, at, limit):
    """The places, up to a limit, at which a match from a place may end."""
    match node:
        case "token", passes:
            return {at + 1} if at < limit and passes(tokens[at]) else set()
        case ("<s>",):
            return {at} if at < len(tokens) and tokens[at]["first"] else set()
        case ("</s>",):
            return {at} if at and (at == len(tokens) or tokens[at]["first"]) else set()
        case "either", first, second:
            return all_ends(first, tokens, at, limit) | all_ends(second, tokens, at, limit)
        case "chain", first, second:
            return {z for y in all_ends(first, tokens, at, limit) for z in all_ends(second, tokens, y, limit)}
    _, inner, least, most = node
    places, ends = {at}, set()
    for times in range(min(most, len(tokens) + 2) + 1):
        ends |= places if times >= least else set()
        places = {end for place in places for end in all_ends(inner, tokens, place, limit)}
    return ends


def optional(node):
    if node[0] == "repeat":
        return not node[2] or optional(node[1])
    return node[0] in ("chain", "either") and (all if node[0] == "chain" else any)(map(optional, node[1:]))


def chosen_end(nodes, tokens, at, limit):
    """The soonest end, except that a repetition which nothing required follows takes the latest."""
    if not nodes:
        return at
    node, rest = nodes[0], nodes[1:]
    if node[0] == "chain":
        return chosen_end([*node[1:], *rest], tokens, at, limit)
    if node[0] == "either":
        ends = [chosen_end([branch, *rest], tokens, at, limit) for branch in node[1:]]
    else:
        ends = [chosen_end(rest, tokens, end, limit) for end in all_ends(node, tokens, at, limit)]
    greedy = node[0] == "repeat" and all(map(optional, rest))
    return (max if greedy else min)((end for end in ends if end is not None), default=None)


def random_pattern(seed, annotated):
    """Its text, and a function from a document to the start and stop of each match."""
    pick = random.Random(seed)
    tests = TESTS + ANNOTATED_TESTS * annotated
    items = [random_node(pick, tests) for _ in range(pick.randint(1, 3))]
    if seed % 4 == 0:  # a plain row of tokens, which has a short cut
        items = [random_node(pick, tests, 2) for _ in range(pick.randint(2, 4))]
    labeled, within, equal = pick.random() < 0.15, pick.random() < 0.3, pick.random() < 0.7
    texts, nodes = map(list, zip(*items, strict=True))
    second = pick.randint(0, len(items))  # where the second label goes
    if labeled:
        texts = ["1:[]", *texts[:second], "2:[]", *texts[second:], f"& 1.lc {'=' if equal else '!='} 2.lc"]

    def matches(document):
        tokens = [token(word) | {"first": n == 0} for sentence in document for n, word in enumerate(sentence)]
        for start, first in enumerate(tokens):
            later = (n for n in range(start + 1, len(tokens)) if within and tokens[n]["first"])
            agreeing = "token", lambda t, first=first: (t["lc"] == first["lc"]) == equal
            row = [("token", bool), *nodes[:second], agreeing, *nodes[second:]] if labeled else nodes
            if (stop := chosen_end(row, tokens, start, next(later, len(tokens)))) is not None:
                yield tokens, start, stop

    return " ".join(texts) + " within <s/>" * within, matches

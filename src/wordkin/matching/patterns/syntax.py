"""Parses CQL. Whatever it does not understand is an error that points at the place."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from wordkin.errors import PatternError
from wordkin.expressions import MAX_SIZE, written_out_size
from wordkin.matching.patterns.nodes import (
    AllOf,
    AnyOf,
    Border,
    Chain,
    Constraint,
    Either,
    Has,
    Node,
    Not,
    Pattern,
    Reference,
    Repeat,
    Test,
    Token,
    lengths,
    steps_in,
)
from wordkin.matching.patterns.values import Value

MAX_DEPTH = 20
MAX_STEPS = 500
MAX_VALUES = 200
_LOWER_CASE = ("lc", "lemma_lc")  # here, "London" can only mean "london"
_ALIASES = {"xpos": "tag", "form": "word"}
_LEXEME = re.compile(
    r"""\s*+(?:(?P<text>"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+')|(?P<tag></?\s*+\w[^<>]*+>)|(?P<name>\w++)"""
    r"|(?P<sign>!==|!=|==|::|%[a-z]+|\S)|(?P<end>$))",
    re.DOTALL,
)
_UNSUPPORTED = ("containing", "meet", "union", "within")
_REPEATS = {"?": (0, 1), "*": (0, math.inf), "+": (1, math.inf)}
Part = TypeVar("Part")


class _Lexeme(NamedTuple):
    kind: str
    text: str
    place: int


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.depth, self.values, self.labels = text, 0, 0, dict[str, int]()
        self.size = 0  # of the values so far, written out
        found = ((match.lastgroup or "", match) for match in _LEXEME.finditer(text))
        self.ahead = [_Lexeme(kind, match[kind], match.start(kind)) for kind, match in found][::-1]

    @property
    def next(self) -> _Lexeme:
        return self.ahead[-1]

    def error(self, cause: str, place: int | None = None) -> PatternError:
        return PatternError(cause, self.text, self.next.place if place is None else place)

    def unexpected(self, wanted: str) -> PatternError:
        found = self.next.text
        if self.next.kind == "end":
            return self.error(f"it ends where {wanted} is due.")
        if found in _UNSUPPORTED:
            return self.error(f"{found!r} is not supported here. A pattern may end in: within <s/>")
        if found in "\"'":
            return self.error("this quotation mark is never closed.")
        hint = ' Use straight quotes: "' if found in "“”‘’" else ""
        return self.error(f"{wanted} is due, not {found[:20]!r}.{hint}")

    def take(self, *texts: str) -> str | None:
        return self.ahead.pop().text if self.next.text in texts else None

    def expect(self, text: str) -> None:
        if not self.take(text):
            raise self.unexpected(repr(text))

    def name(self, wanted: str) -> str:
        if self.next.kind != "name":
            raise self.unexpected(wanted)
        return self.ahead.pop().text

    def attribute(self) -> str:
        name = self.name('a test such as word="the"').lower()
        return _ALIASES.get(name, name)

    def nested(self, parse: Callable[[], Part]) -> Part:
        if self.depth == MAX_DEPTH:
            raise self.error(f"it is nested more deeply than the limit of {MAX_DEPTH}.")
        self.depth += 1
        part = parse()
        self.depth -= 1
        return part

    def several(self, parse: Callable[[], Part], sign: str) -> list[Part]:
        parts = [parse()]
        while self.take(sign):
            parts.append(parse())
        return parts

    def flags(self) -> str:
        flags = ""
        while self.next.text.startswith("%"):
            if not re.fullmatch("%[cdl]+", self.next.text):
                raise self.error(
                    "the flags after a value are %c (any case), %d (any accents) and %l (literal)."
                )
            flags += self.ahead.pop().text
        return flags

    def has(self, attribute: str, place: int, literal: bool = False) -> Has:
        if self.next.kind != "text":
            raise self.unexpected("a value in quotation marks")
        self.values += 1
        if self.values > MAX_VALUES:
            raise self.error(f'it has more than the limit of {MAX_VALUES} values. Join them: "a|b|c".')
        _, quoted, at = self.ahead.pop()
        expression, flags = quoted[1:-1], self.flags()
        if literal or "l" in flags:
            expression = re.escape(re.sub(r"""\\([\\"'])""", r"\1", expression))
        if attribute in ("lemma", *_LOWER_CASE):
            expression = expression.replace("’", "'")
        self.size += written_out_size(expression)
        if self.size > MAX_SIZE:
            raise self.error(f"written out, its values are longer than the limit of {MAX_SIZE:,}.", at)
        try:
            return Has(
                attribute, Value(expression, "c" in flags or attribute in _LOWER_CASE, "d" in flags), place
            )
        except ValueError as error:
            raise self.error(
                f"{quoted[:40]} is no regular expression: {error}. Write \\ before a literal sign.",
                at,
            ) from None

    def comparison(self) -> Test:
        if self.take("!"):
            return Not(self.nested(self.comparison))
        if self.take("("):
            test = self.nested(self.test)
            self.expect(")")
            return test
        place, attribute = self.next.place, self.attribute()
        if not (sign := self.take("=", "!=", "==", "!==")):
            raise self.unexpected("= or !=")
        test = self.has(attribute, place, sign.endswith("=="))
        return Not(test) if sign.startswith("!") else test

    def conjunction(self) -> Test:
        tests = self.several(self.comparison, "&")
        return tests[0] if len(tests) == 1 else AllOf(tuple(tests))

    def test(self) -> Test:
        tests = self.several(self.conjunction, "|")
        return tests[0] if len(tests) == 1 else AnyOf(tuple(tests))

    def token(self) -> Token:
        label = None
        if self.next.kind == "name":
            _, label, place = self.ahead.pop()
            if label in self.labels:
                raise self.error(f"the label {label} is used twice.", place)
            self.labels[label] = place
            self.expect(":")
        if self.next.kind == "text":
            return Token(self.has("word", self.next.place), label)
        self.expect("[")
        test = AllOf(()) if self.next.text == "]" else self.test()
        self.expect("]")
        return Token(test, label)

    def atom(self) -> Node:
        if self.take("("):
            node = self.nested(self.either)
            self.expect(")")
            return node
        if self.next.kind != "tag":
            return self.token()
        if (tag := "".join(self.next.text.split())) not in ("<s>", "</s>"):
            raise self.error(
                f"{tag[:20]} is not supported. There are <s> and </s>; choose documents with --where."
            )
        self.ahead.pop()
        return Border(tag == "<s>")

    def count(self) -> int | None:
        if self.next.kind != "name":
            return None
        if not self.next.text.isdecimal() or len(self.next.text) > 9:
            raise self.unexpected(f"a number up to {MAX_STEPS}")
        return int(self.ahead.pop().text)

    def braces(self) -> tuple[int, float]:
        place, least = self.next.place, self.count()
        most = self.count() if self.take(",") else least
        self.expect("}")
        if (least, most) == (None, None) or (most is not None and most < max(least or 0, 1)):
            raise self.error("a repetition is {n}, {m,n} or {m,}, with n at least m and at least 1.", place)
        return least or 0, math.inf if most is None else most

    def repeated(self) -> Node:
        node, place = self.atom(), self.next.place
        if not (sign := self.take("{", *_REPEATS)):
            return node
        least, most = self.braces() if sign == "{" else _REPEATS[sign]
        if not lengths(node)[0] and most > 1:
            raise self.error("what is repeated here can match the empty string.", place)
        if steps_in(node := Repeat(node, least, most)) > MAX_STEPS:
            raise self.error(f"written out, this is longer than the limit of {MAX_STEPS} tokens.", place)
        return node

    def starts_item(self) -> bool:
        labeled = self.next.kind == "name" and self.ahead[-2].text == ":"
        return labeled or self.next.kind in ("text", "tag") or self.next.text in ("[", "(")

    def chain(self) -> Chain:
        nodes, steps = list[Node](), 0
        while self.starts_item():
            place, node = self.next.place, self.repeated()
            if (steps := steps + steps_in(node)) > MAX_STEPS:
                raise self.error(f"it is longer than the limit of {MAX_STEPS} tokens.", place)
            nodes += node.nodes if isinstance(node, Chain) else [node]
        if not nodes:
            raise self.unexpected('a token such as [word="the"] or "the"')
        return Chain(tuple(nodes))

    def either(self) -> Chain:
        chains = self.several(self.chain, "|")
        if len(chains) == 1:
            return chains[0]
        tokens = [
            node for chain in chains for node in chain.nodes if isinstance(node, Token) and not node.label
        ]
        if len(tokens) == len(chains) == sum(len(chain.nodes) for chain in chains):
            return Chain((Token(AnyOf(tuple(token.test for token in tokens))),))
        return Chain((Either(tuple(chains)),))

    def reference(self, root: Chain) -> Reference:
        place, label = self.next.place, self.name("a label's attribute, such as 1.lemma,")
        if label not in self.labels:
            raise self.error(f"no token has the label {label}. Write it as {label}:[...]", place)
        if not any(isinstance(node, Token) and node.label == label for node in root.nodes):
            raise self.error(
                "a label in a repetition or an alternative is not supported.", self.labels[label]
            )
        self.expect(".")
        return Reference(label, self.attribute(), place)

    def constraint(self, root: Chain) -> Constraint:
        first = self.reference(root)
        if not (sign := self.take("=", "==", "!=")):
            raise self.unexpected("= or !=")
        return Constraint(first, self.reference(root), sign != "!=")

    def structure(self) -> str:
        name = "".join(self.next.text.split()).strip("</>")
        if name not in ("s", "doc", "text"):
            raise self.error("only `within <s/>` is supported. Choose documents with --where.")
        self.ahead.pop()
        return name

    def pattern(self) -> Pattern:
        root, constraints, in_sentence = self.either(), [], False
        while sign := self.take("&", "::", "within"):
            if sign != "within":
                constraints.append(self.constraint(root))
            else:
                in_sentence |= self.structure() == "s"
        self.take(";")
        if self.next.kind != "end":
            raise self.unexpected('a token such as [word="the"] or "the"')
        if not lengths(root)[0]:
            raise self.error("it can match the empty string. At least one token must be required.", 0)
        if steps_in(root) > MAX_STEPS:
            raise self.error(f"it is longer than the limit of {MAX_STEPS} tokens.", 0)
        return Pattern(self.text, root, tuple(constraints), in_sentence)


def parse_pattern(text: str) -> Pattern:
    return _Parser(text).pattern()


def with_flag(text: str, flag: str) -> str:
    """Return a pattern with a flag after each of its values."""

    def flagged(found: re.Match[str]) -> str:
        space = " " * text[found.end() : found.end() + 1].isalnum()
        return f"{found[0]}%{flag}{space}" if found["text"] else found[0]

    return _LEXEME.sub(flagged, text)

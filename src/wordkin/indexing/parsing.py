"""--parse: lemmas, tags and dependencies for raw text, from spaCy."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import Any

from wordkin.errors import WordkinError, import_extra
from wordkin.indexing.words import has_unspaced_script
from wordkin.reading.documents import PARAGRAPH_END, Passage, Token

# The parser's memory grows with the length of what it is given.
_MOST_CHARACTERS = 20_000
_BATCH_PARAGRAPHS = 64


@cache
def load_model(name: str) -> Any:
    spacy = import_extra("spacy", "parse")
    try:
        model = spacy.load(name, exclude=["ner"])
    except OSError as error:
        raise WordkinError(
            f"spaCy has no model {name!r} here. Install it with: python -m spacy download {name}"
        ) from error
    if not any("token.dep" in model.get_pipe_meta(pipe).assigns for pipe in model.pipe_names):
        raise WordkinError(f"The spaCy model {name!r} has no parser. Choose one such as en_core_web_sm.")
    return model


def _paragraphs(text: bytes) -> Iterator[str]:
    for line in text.decode().replace("\ufeff", "").split(PARAGRAPH_END):
        paragraph = " ".join(line.split())
        while len(paragraph) > _MOST_CHARACTERS:
            cuts = (paragraph.rfind(mark, 0, _MOST_CHARACTERS) + 1 for mark in (". ", " "))
            cut = next(filter(None, cuts), _MOST_CHARACTERS)
            yield paragraph[:cut]
            paragraph = paragraph[cut:].lstrip()
        if paragraph:
            yield paragraph


def _tokens(sentence: Any) -> list[Token]:
    start, length = sentence.start, len(sentence)
    tokens = [
        Token(
            token.text,
            token.lemma_ or None,
            token.pos_,
            head if 0 <= (head := token.head.i - start) < length and token.head.i != token.i else -1,
            token.dep_,
            bool(token.whitespace_) or token.i == len(token.doc) - 1,
        )
        for token in sentence
    ]
    # spaCy cuts "don't" in two. Record it as a contraction, so that it is shown and found whole.
    for number in range(1, len(tokens)):
        first, second = tokens[number - 1 : number + 1]
        whole = first.form + second.form
        glued = not first.space_after and first.surface is None and first.form[-1].isalpha()
        if glued and second.form[-1].isalpha() and not has_unspaced_script(whole):
            tokens[number - 1 : number + 1] = first._replace(surface=whole), second._replace(surface="")
    return tokens


def parsed(passages: Iterable[Passage], model_name: str, processes: int) -> Iterator[Passage]:
    """One passage out for each passage in. The text is kept, for the progress bar."""
    waiting: deque[Passage] = deque()

    def numbered_paragraphs() -> Iterator[tuple[str, int]]:
        for number, passage in enumerate(passages):
            waiting.append(passage)
            for paragraph in list(_paragraphs(passage.text)) or [""]:
                yield paragraph, number

    documents = load_model(model_name).pipe(
        numbered_paragraphs(), as_tuples=True, batch_size=_BATCH_PARAGRAPHS, n_process=processes
    )
    for _, group in groupby(documents, key=lambda pair: pair[1]):
        sentences = [_tokens(sentence) for document, _ in group for sentence in document.sents]
        yield waiting.popleft()._replace(sentences=sentences)

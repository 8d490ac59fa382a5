"""--parse: lemmas, tags and dependencies for raw text, from spaCy."""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import closing
from functools import cache
from itertools import chain, islice
from typing import Any

from wordkin.errors import WordkinError, import_extra
from wordkin.lookup.words import has_unspaced_script
from wordkin.reading.documents import PARAGRAPH_END, Passage, Token
from wordkin.reading.notes import Notes
from wordkin.storage.writer import ResumableError

# The parser's memory grows with the length of what it is given.
_MOST_CHARACTERS = 20_000
_BATCH_PARAGRAPHS = 64
_MOST_WINDOWS_PROCESSES = 61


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


def check_labels(name: str, notes: Notes) -> None:
    """Warn at once, as a parse takes hours, if the model's labels will give no relations."""
    model = load_model(name)
    parsers = [pipe for pipe in model.pipe_names if "token.dep" in model.get_pipe_meta(pipe).assigns]
    labels = [label for pipe in parsers for label in model.pipe_labels.get(pipe, ())]
    if labels and "nsubj" not in labels:
        warnings.warn(
            f"The labels of {name} ({', '.join(labels[:4])}, ...) are neither those of Universal "
            "Dependencies nor spaCy's English ones, so it gives lemmas and tags, but no word sketch or "
            "dependency contexts. For those, index CoNLL-U from a UD parser. For lemmas alone, --lemmas is "
            "far quicker.",
            stacklevel=1,
        )
        notes.add("models whose labels are not UD's, and give no relations", name)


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
            attributes=(("tag", token.tag_), ("feats", str(token.morph))),
            opens_paragraph=token.i == 0,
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


def _parse(model_name: str, paragraphs: list[str]) -> list[list[list[Token]]]:
    documents = load_model(model_name).pipe(paragraphs, batch_size=len(paragraphs))
    return [[_tokens(sentence) for sentence in document.sents] for document in documents]


def _follow_parent() -> None:
    """Make this process exit with its parent, or it would keep the index of a killed build locked."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def _parse_all(
    model_name: str, paragraphs: Iterator[str], processes: int
) -> Generator[list[list[Token]], None, None]:
    """Yield the sentences of each paragraph. spaCy's own processes hang if their input raises an error."""
    batches = iter(lambda: list(islice(paragraphs, _BATCH_PARAGRAPHS)), [])
    if sys.platform == "win32":
        processes = min(processes, _MOST_WINDOWS_PROCESSES)
    if processes == 1:
        for batch in batches:
            yield from _parse(model_name, batch)
        return
    pending: deque[Future[list[list[list[Token]]]]] = deque()
    pool = ProcessPoolExecutor(processes, initializer=_follow_parent)
    try:
        for batch in batches:
            pending.append(pool.submit(_parse, model_name, batch))
            if len(pending) > 2 * processes:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenExecutor as error:
        raise ResumableError(
            "A parsing process ended early, perhaps for lack of memory. Lower --threads, and run the command "
            'again to resume. A script must call wordkin under `if __name__ == "__main__":`.'
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def parsed(passages: Iterable[Passage], model_name: str, processes: int) -> Iterator[Passage]:
    """Yield each passage with its parsed sentences. Its text is kept, for the progress bar."""
    waiting: deque[tuple[Passage, int]] = deque()

    def all_paragraphs() -> Iterator[str]:
        for passage in passages:
            paragraphs = list(_paragraphs(passage.text)) or [""]
            waiting.append((passage, len(paragraphs)))
            yield from paragraphs

    with closing(_parse_all(model_name, all_paragraphs(), processes)) as results:
        for first in results:
            passage, count = waiting.popleft()
            yield passage._replace(sentences=list(chain(first, *islice(results, count - 1))))

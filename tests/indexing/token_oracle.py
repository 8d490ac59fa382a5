"""What `tokenized.token_stream` must give, worked out a token at a time."""

from indexing.relation_oracle import Parse

from wordkin.indexing.segments.tag_sets import word_class
from wordkin.indexing.tokenizing.relations import inverse
from wordkin.lookup.annotations import SENTENCE_START, encode_annotation, encode_mark
from wordkin.lookup.segment import DOCUMENT_BORDER
from wordkin.lookup.words import LEMMA_CAPITALS, normalize
from wordkin.reading.formats.annotated.tags import UNIVERSAL_TAGS


def plain_stream(passages, options):
    """Each word's spelling, form, lemma, contraction and annotation; the gaps; the links; the sentences."""
    words, gaps, links, sentence_starts = [], [""], [], []

    def term(text):
        return normalize(text, options) if any(map(str.isalnum, text)) else ""

    for passage in passages:
        gaps[-1] += DOCUMENT_BORDER * (not passage.continues)
        for tokens in passage.sentences:
            forms = ["" if token.tag == "PUNCT" else term(token.form) for token in tokens]
            lemmas = [term(token.lemma or "") or form for token, form in zip(tokens, forms, strict=True)]
            parse, positions = Parse(tokens, lemmas), []
            sentence_starts += [len(words)] * any(forms)
            gaps[-1] += "\n" * tokens[0].opens_paragraph + SENTENCE_START
            for number, token in enumerate(tokens):
                positions.append(len(words))
                spelling = token.form if token.surface is None else token.surface
                own = "" if token.surface is None else token.form
                cased = token.lemma if term(token.lemma or "") else token.form
                capitals = ",".join(str(n) for n, c in enumerate(cased) if c.isupper() and forms[number])
                annotation = encode_annotation(
                    {
                        "word": own,
                        LEMMA_CAPITALS: capitals,
                        "tag": token.tag,
                        **dict(token.attributes),
                    }.items()
                )
                stop = number + 1
                while stop < len(tokens) and tokens[stop].surface == "":
                    stop += 1
                if forms[number]:
                    lemma = f"{parse.lemmas[number].strip()}\t{word_class(token.tag)}"
                    covered = sum(map(bool, forms[number:stop]))
                    contraction = f"{term(token.surface)}\t{covered}" if token.surface else None
                    words.append((spelling, forms[number], lemma, contraction, annotation))
                    gaps.append("")
                else:
                    pos = token.tag if token.tag in UNIVERSAL_TAGS else "PUNCT"
                    about = encode_annotation([("lemma", token.lemma or ""), ("upos", pos)]) + annotation
                    gaps[-1] += encode_mark(spelling, about)
                gaps[-1] += " " * (token.space_after and stop == number + 1)
            for head, relation, dependent in parse.relations():
                if forms[head] and forms[dependent] and head != dependent:
                    links.append((positions[head], positions[dependent], relation))
                    links.append((positions[dependent], positions[head], inverse(relation)))
    return words, gaps, sorted(links), sentence_starts

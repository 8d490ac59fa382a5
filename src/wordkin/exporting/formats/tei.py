"""TEI Lex-0, the TEI's baseline encoding for dictionaries."""

from typing import Any, BinaryIO

from lxml import etree
from lxml.builder import ElementMaker

from wordkin.exporting.dictionary import (
    DRAFTED,
    DRAFTED_MEANS,
    TITLE,
    Dictionary,
    DictionaryEntry,
    Example,
    choose_entries,
)
from wordkin.exporting.formats import Format
from wordkin.exporting.sense_synonyms import Link

Element = Any

_NAMESPACE = "http://www.tei-c.org/ns/1.0"
_ID, _LANG = (f"{{http://www.w3.org/XML/1998/namespace}}{name}" for name in ("id", "lang"))
_E = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE})


def _mark(drafted: bool) -> dict[str, str]:
    """Return the attribute that points to the header's category for drafts."""
    return {"ana": f"#{DRAFTED}"} if drafted else {}


def _header(dictionary: Dictionary) -> Element:
    cited = dictionary.request.thesaurus.index.provenance()
    corpus = _E.bibl(f"A corpus of {cited['words']:,} words, with the hash ", _E.idno(cited["corpus"]))
    return _E.teiHeader(
        _E.fileDesc(
            _E.titleStmt(_E.title(TITLE)),
            _E.publicationStmt(_E.publisher(), _E.availability(_E.p("Unpublished."), status="unknown")),
            _E.sourceDesc(_E.listBibl(corpus, type="corpora")),
        ),
        _E.encodingDesc(
            _E.classDecl(_E.taxonomy(_E.category(_E.catDesc(_E.term(DRAFTED_MEANS)), {_ID: DRAFTED})))
        ),
        _E.profileDesc(_E.langUsage(_E.language(ident=dictionary.language, role="objectLanguage"))),
    )


def _citation(example: Example) -> Element:
    source = _E.bibl(
        *(_E(name, value) for name, value in example.source.items()),
        _E.idno(example.document),
        _E.citedRange(example.sentence, unit="sentence"),
    )
    quote = _E.quote(example.left, _E.ref(example.match, type="oRef"), example.right)
    return _E.cit(quote, source, _mark(example.drafted), type="example")


def _synonym(dictionary: Dictionary, link: Link) -> Element:
    target = dictionary.target(link)
    ref = _E.ref(link.text, {"target": f"#{target}"} if target else {}, type="entry")
    return _E.xr(ref, _mark(link.drafted), type="synonymy")


def _grammar(grams: list[Element]) -> list[Element]:
    return [_E.gramGrp(*grams)] if grams else []


def _sense(dictionary: Dictionary, entry: DictionaryEntry, number: int) -> Element:
    sense = entry.senses[number - 1]
    return _E.sense(
        {_ID: entry.sense_id(number), "n": str(number), **_mark(sense.drafted)},
        *[_E.usg(sense.name, type="hint")] * bool(sense.name),
        *[_E("def", sense.definition)] * bool(sense.definition),
        *map(_citation, sense.examples),
        *_grammar([_E.gram(link.text, _mark(link.drafted), type="collocate") for link in sense.collocates]),
        *(_synonym(dictionary, link) for link in sense.synonyms),
    )


def _entry(dictionary: Dictionary, entry: DictionaryEntry) -> Element:
    return _E.entry(
        {_ID: entry.id, _LANG: dictionary.language, **_mark(entry.drafted)},
        _E.form(_E.orth(entry.headword), type="lemma"),
        *_grammar([_E.gram(pos, type="pos") for pos in entry.parts_of_speech]),
        *(_sense(dictionary, entry, number) for number in range(1, len(entry.senses) + 1)),
        *(_synonym(dictionary, link) for link in entry.synonyms),
    )


def write(dictionary: Dictionary, file: BinaryIO) -> None:
    body = _E.body(*(_entry(dictionary, entry) for entry in dictionary.entries))
    root = _E.TEI(_header(dictionary), _E.text(body), type="lex-0")
    file.write(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))


FORMAT = Format((".xml",), write, choose=choose_entries, has_language=True)

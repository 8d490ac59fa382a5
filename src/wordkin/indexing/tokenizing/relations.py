"""The names of grammatical relations, which are the same for Universal Dependencies and spaCy's labels."""

_LABELS = {
    "nsubj": "subject",
    "nsubj:pass": "patient",
    "nsubjpass": "patient",
    "obj": "object",
    "dobj": "object",
    "iobj": "indirect_object",
    "dative": "indirect_object",
    "amod": "adjective_modifier",
    "compound": "noun_modifier",
    "nn": "noun_modifier",
    "poss": "possessor",
    "nmod:poss": "possessor",
    "neg": "advmod",
    "npadvmod": "oblique",
    "compound:prt": "particle",
    "prt": "particle",
    "obl:agent": "agent",
    "aux:pass": "passive",
    "auxpass": "passive",
    "attr": "predicate",
    "acomp": "predicate",
}
_PLAIN = frozenset({"subject", "object", "indirect_object", "adjective_modifier", "noun_modifier"})
SYMMETRIC = "and_or"


def label_of(relation: str) -> str:
    """Return the common name for a dependency label of either scheme."""
    relation = relation.lower()
    base = relation.partition(":")[0]
    return _LABELS.get(relation) or _LABELS.get(base, base)


def inverse(relation: str) -> str:
    """Return the relation as its dependent sees it: object_of for object, and prep_of:in for prep:in."""
    name, colon, preposition = relation.partition(":")
    return relation if relation == SYMMETRIC else f"{name}_of{colon}{preposition}"


def classic_relation(relation: str) -> str | None:
    """Return Gorman and Curran's name for a relation or its inverse, or None if they have none."""
    relation = relation if ":" in relation else relation.replace("possessor", "noun_modifier")
    return relation if ":" in relation or relation.removesuffix("_of") in _PLAIN else None

"""The constants of the recipe. A thesaurus stores its own, so a better recipe changes no old answer."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from wordkin.storage.manifest import check_known
from wordkin.structs import struct


@struct
class Recipe:
    """Never change a default: it is what a thesaurus that lacks the key was built with. Change `CURRENT`."""

    # Weights
    smoothing: float = 0.75
    few_terms: int = 100
    least_evidence: float = 2  # of G²: by Akaike's criterion, what one more parameter must gain
    # Re-ranking
    least_candidates: int = 150
    topic_reach: int = 5
    topic_words: int = 30_000
    topic_strongest: int = 1000
    head_start: float = 0.01  # lets topic and affinity order the pairs that share next to no context
    least_cosine: float = 0.01
    topic_power: float = 0.75
    apart_power: float = 0.1
    # Contrast, as terms of its log-odds
    least_contrast: float = 0.5  # the log-odds above which a neighbor is of that kind
    contrast_base: float = -0.65
    parallel_weight: float = 0.6
    echo_weight: float = 0.75
    prefix_weight: float = 2.2
    ending_weight: float = 1.8
    beginning_weight: float = -1.2

    @classmethod
    def load(cls, facts: Mapping[str, Any]) -> "Recipe":
        stored = facts.get("recipe", {})
        check_known(stored, [field.name for field in fields(cls)])
        return cls(**stored)


CURRENT = Recipe()

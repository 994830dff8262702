"""Which systems stand in which of the paper's tables, and which are compared with which."""

from coffee.knowledge.relations import RELATIONS
from coffee.reproduction.experiments import ABLATIONS, BY_SYSTEM, DETACHED

Pair = tuple[str, str]
"""A baseline, and the system that is compared with it."""


def with_coffee(*variants: str) -> tuple[str, ...]:
    return tuple(f"roberta+coffee+{variant}" for variant in variants)


MAIN = PLAIN, COFFEE = "roberta", "roberta+coffee"
SHIPPED = "shipped", "shipped+coffee"
PAPER_RECIPE = "roberta+paper-recipe", "roberta+coffee+paper-recipe"
BACKBONES = tuple((name, f"{name}+coffee") for name in ("bert", "roberta", "mbert", "muril", "compm", "dialogxl"))
MULTILINGUAL = "mbert", "muril"
RIVALS = "ket", "cosmic"
FUSIONS = "roberta+concat", "roberta+dpa"
ONE_LANGUAGE = with_coffee("english-only", "hindi-only")
CHOSEN_RELATIONS = with_coffee("xWant", "oReact")
CONTROLS = with_coffee("shuffled", "topics-only")

TABLE_3 = (*(system for pair in BACKBONES for system in pair), *RIVALS)
TABLE_4 = (*MAIN, *ONE_LANGUAGE, DETACHED, *FUSIONS, *CHOSEN_RELATIONS, *CONTROLS)
TABLE_5 = with_coffee(*sorted(RELATIONS))
OTHERS = ("neutral", "tfidf", *PAPER_RECIPE, *SHIPPED)
SYSTEMS = tuple(dict.fromkeys((*TABLE_3, *TABLE_4, *TABLE_5, *OTHERS, *BY_SYSTEM)))

COMPARISONS: tuple[Pair, ...] = (
    *BACKBONES,
    PAPER_RECIPE,
    SHIPPED,
    *((COFFEE, system) for system in (*ONE_LANGUAGE, *RIVALS)),
    *((DETACHED, system) for system in ABLATIONS if system != DETACHED),
    *((PLAIN, system) for system in (*ABLATIONS, *MULTILINGUAL)),
)
"""A system's first baseline is the one that the tables show."""

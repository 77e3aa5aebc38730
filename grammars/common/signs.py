"""Signs, from symbols.tsv. One that is also punctuation or markup is read only beside a number."""

from collections.abc import Iterator

from textnorm.fst.build import DIGIT, Context, Fst, Rule, mapping, maybe, one_of, seq

from .language import Language
from .latin import END, FREE, START
from .tiers import LAST_RESORT, USUAL

ENTITY = Rule(
    "symbol", "entity", one_of(f"&{name};" for name in ("amp", "lt", "gt", "quot", "apos", "nbsp")), keep=True
)


def signs(language: Language, where: str) -> Fst:
    return mapping((row["symbol"], row["reading"]) for row in language.tables.rows("symbols") if row["where"] == where)


def rules(language: Language) -> Iterator[Rule]:
    yield ENTITY
    amount = Context(seq(maybe(" "), maybe(one_of("€", "$", "£")), DIGIT))
    places = {
        "anywhere": (Context(), Context(), LAST_RESORT),
        "spaced": (Context(" "), Context(" "), LAST_RESORT),
        "alone": (START, END, LAST_RESORT),
        "before number": (FREE, amount, USUAL),
        "before word": (FREE, Context(one_of(language.alphabet.letter, DIGIT, list("@%&$€£"))), USUAL + 1),
    }
    for where, (before, after, cost) in places.items():
        if (named := signs(language, where)).num_states():
            yield Rule("symbol", where.replace(" ", "-"), named, before=before, after=after, cost=cost)

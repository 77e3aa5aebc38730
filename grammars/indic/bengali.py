"""What Bangla and Assamese share. They differ in the letter ra."""

from collections.abc import Iterator

from textnorm.fst.build import Context, Grammar, Rule, cross, delete, mapping, maybe, one_of, repeat, seq, without
from textnorm.fst.build.unicode import matching
from textnorm.grammar.characters import ZWJ, ZWNJ, other_than

from . import syllables
from .letters import Script

SCRIPT = Script("Beng")
_VIRAMA = SCRIPT.virama
_NASALS = {"ঙ": "কখগঘ", "ঞ": "চছজঝ", "ণ": "টঠডঢ", "ন": "তথদধ", "ম": "পফভ"}  # সংবাদ keeps its anusvara


def grammar(name: str, ra: str, other_ra: str) -> Grammar:
    clusters = mapping((short, full) for full, short in syllables.nasal_clusters(SCRIPT, _NASALS).items())
    spelling = [
        Rule("spelling", "an anusvara for a nasal", clusters),
        Rule("spelling", "the other language's ra", cross(other_ra, ra)),
    ]
    return syllables.grammar(name, SCRIPT, _appearance(ra, other_ra), _repairs(), spelling)


def _appearance(ra: str, other_ra: str) -> Iterator[Rule]:
    yield Rule("lookalike", "khanda ta typed with a joiner", cross(f"ত{_VIRAMA}{ZWJ}", "ৎ"))
    conjunct = "the other language's ra in a conjunct"
    yield Rule("lookalike", conjunct, [cross(other_ra, ra), _VIRAMA], after=Context(SCRIPT.consonant))
    yield Rule("lookalike", conjunct, cross(other_ra, ra), before=Context(seq(SCRIPT.full_consonant, _VIRAMA)))
    ya_phala = Context(f"{_VIRAMA}য")
    yield Rule(
        "joiner", "a non-joiner for a joiner", cross(ZWNJ, ZWJ), before=Context(one_of(ra, other_ra)), after=ya_phala
    )
    no_number = Context(other_than(one_of(matching(r"\p{N}"))))
    yield Rule("lookalike", "a currency sign for a danda", cross("৷", "।"), before=no_number)


def _repairs() -> Iterator[Rule]:
    yield Rule("stray", "ya-phala on a vowel", _VIRAMA, before=Context(one_of("অ", "এ")), after=Context("য"), keep=True)
    no_conjunct = without(SCRIPT.consonant, one_of(list("তথনবমযরৰৱল")))
    yield Rule("lookalike", "ta and a virama for khanda ta", [cross(f"ত{_VIRAMA}", "ৎ"), no_conjunct])
    yield Rule(
        "order",
        "a vowel sign on khanda ta",
        [seq(delete(maybe(_VIRAMA)), "ৎ"), one_of(SCRIPT.signs)],
        order=(1, 0),
        before=Context(SCRIPT.full_consonant),
    )
    yield Rule("stray", "a virama before a vowel letter", [delete(_VIRAMA), SCRIPT.vowel], cost=20)
    yield Rule("stray", "yya for ya-phala", cross(f"{_VIRAMA}য\u09bc", f"{_VIRAMA}য"))
    # Old spelling doubles a consonant under reph: ধৈর্য্য, সর্ব্ব.
    twice = one_of(seq(_VIRAMA + each, delete(repeat(_VIRAMA + each))) for each in "যরবৰ")
    yield Rule("doubled", "a phala typed twice", twice, before=Context(SCRIPT.full_consonant, unless=one_of("র", "ৰ")))

"""Any text, without its invisible and control characters."""

from collections.abc import Iterator

import unicodedata2

from textnorm.fst.build import Context, Grammar, Rule, cross, delete, mapping, one_of, repeat
from textnorm.fst.build.unicode import matching
from textnorm.grammar.characters import JOINER, ZWJ, ZWSP, other_than

_OPTIONS = {
    "form": ["NFC", "NFD", "NFKC", "NFKD", "none"],
    "spaces": ["keep", "plain", "squeeze"],
    "quotes": ["keep", "straight"],
    "dashes": ["keep", "plain"],
    "digits": ["keep", "ascii"],
    "case": ["keep", "fold"],
    "lookalikes": ["keep", "repair"],
    "mojibake": ["keep", "repair"],
    "terminal": ["keep", "remove"],
    "tags": ["keep", "remove"],
    "entities": ["keep", "decode"],
    "urls": ["keep", "replace"],
    "emails": ["keep", "replace"],
    "emoji": ["keep", "remove"],
}
# Where joiners choose a letter's shape
_SHAPED = r"""[[\p{L}\p{M}]&&[
    \p{scx=Arab}\p{Syrc}\p{Nko}\p{Mong}\p{Mand}\p{Adlm}\p{Rohg}\p{Hebr}\p{Tfng}\p{InSC=Virama}\p{InSC=Consonant}
    \p{InSC=Nukta}\p{InSC=Vowel_Independent}\p{InSC=Vowel_Dependent}\p{InSC=Pure_Killer}\p{InSC=Invisible_Stacker}
]--[\p{Thai}\p{Lao}]]"""
_SUBDIVISIONS = ["gbeng", "gbsct", "gbwls"]  # the flags that emoji fonts have; other tags could hide any text


def grammar() -> Grammar:
    return Grammar(
        "any language",
        [*_invisible(), *_optional()],
        spaced=False,
        options=_OPTIONS,
        legacy_encoding="cp1252",
        first={
            # Tags go before entities, and neither is repeated, since &lt;b&gt; is text and no tag.
            "terminal": {"when": {"terminal": "remove"}, "once": True},
            "tag": {"when": {"tags": "remove"}, "once": True},
            "entity": {"when": {"entities": "decode"}, "once": True},
            "mojibake": {"when": {"mojibake": "repair"}},
            "url": {"when": {"urls": "replace"}},
            "email": {"when": {"emails": "replace"}},
            "emoji": {"when": {"emoji": "remove"}},
        },
        then={
            "lookalike": {"when": {"lookalikes": "repair"}},
            "case": {"when": {"case": "fold"}},
            "unicode": {"again": True},
        },
    )


def _invisible() -> Iterator[Rule]:
    def removed(kind: str, name: str, pattern: str) -> Rule:
        return Rule(kind, name, delete(repeat(one_of(matching(pattern)))))

    yield removed("control", "control", r"[\p{Cc}--[\t-\r\x1c-\x1f\x85]]")
    yield Rule("control", "separator", cross(one_of(matching(r"[\v\f\x1c-\x1f\x85\u2028\u2029]")), " "))
    yield removed("invisible", "zero-width", rf"[{ZWSP}\xad\u2060-\u2064\u206a-\u206f\ufeff\ufff9-\ufffb]")
    yield removed("direction", "direction", r"\p{Bidi_Control}")
    yield removed("invisible", "tag", r"[\U000e0001\U000e0020-\U000e007f]")
    flags = ("🏴" + "".join(chr(0xE0000 + ord(letter)) for letter in code) + "\U000e007f" for code in _SUBDIVISIONS)
    yield Rule("invisible", "flag", one_of(flags), keep=True)
    selector = one_of(matching(r"\p{Variation_Selector}"))
    yield Rule("invisible", "second-selector", delete(repeat(selector)), before=Context(selector))

    shaped = one_of(matching("".join(_SHAPED.split())))
    picture = one_of(matching(r"\p{Extended_Pictographic}"))
    in_emoji = Context(one_of(picture, "\ufe0f", matching(r"\p{Emoji_Modifier}")))
    yield Rule("joiner", "needless", delete(JOINER), cost=1)
    yield Rule("joiner", "shaping", JOINER, before=Context(shaped), keep=True)
    yield Rule("joiner", "shaping", ZWJ, before=Context(other_than(JOINER)), after=Context(shaped), keep=True)
    yield Rule("joiner", "emoji", ZWJ, before=in_emoji, after=Context(picture), keep=True)


def _optional() -> Iterator[Rule]:
    other_space = one_of(matching(r"[\p{Zs}--[ ]]"))
    yield Rule("space", "plain", cross(other_space, " "), when={"spaces": "plain"})
    space, squeeze = one_of(other_space, " ", "\t"), {"spaces": "squeeze"}
    yield Rule("space", "run", cross(one_of(other_space, "\t", repeat(space, 2)), " "), cost=1, when=squeeze)
    yield Rule("space", "leading", delete(repeat(space)), before=Context("\n"), when=squeeze)
    yield Rule("space", "trailing", delete(repeat(space)), after=Context("\n"), when=squeeze)
    quotes = dict.fromkeys("‘’‚‛‹›", "'") | dict.fromkeys("“”„‟«»", '"')
    yield Rule("quote", "straight", mapping(quotes), when={"quotes": "straight"})
    dashes = one_of(list("\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe58\ufe63\uff0d"))
    yield Rule("dash", "plain", cross(dashes, "-"), when={"dashes": "plain"})
    digits = mapping((digit, str(unicodedata2.decimal(digit))) for digit in matching(r"[\p{Nd}--[0-9]]"))
    yield Rule("digit", "ascii", digits, when={"digits": "ascii"})

"""Text that holds letters and is no word, so that no change of spelling may touch it.

textnorm/tasks/text/non_words.py does the same for text steps and models.
"""

from collections.abc import Iterator

from textnorm.fst.build import DIGIT, Context, Fst, Rule, byte_in, maybe, one_of, repeat, seq, without
from textnorm.fst.build.builders import ANY_BYTE, CHARACTER
from textnorm.grammar.alphabet import BASIC_LATIN
from textnorm.grammar.edges import NOT_DIGIT, NUMBER_END

_SPACE = one_of(" ", "\t", "\n")
_RUN = repeat(without(ANY_BYTE, _SPACE), 0)
_LETTER = BASIC_LATIN.letter
_WORD = one_of(_LETTER, DIGIT, "_").optimize()
_FOLDER = repeat(one_of(_WORD, ".", "-", byte_in(range(0x80, 0x100))))
_EXTENSION = one_of("css csv exe gif html jpg js json log md mp3 mp4 pdf png py sh svg txt xml zip".split())
_OPENING = one_of(_SPACE, list("\"'([="))
_ADDRESS = one_of("@", "#", "://", "www.", "\\", "~/", seq(_OPENING, one_of("./", "../", seq("/", _FOLDER, "/"))))

# Vetoes on the left and on the right of a match
IN_ADDRESS = seq(_ADDRESS, _RUN)
IN_CODE = one_of(
    IN_ADDRESS,
    seq(_OPENING, one_of("/", "--", ":", "0x"), repeat(one_of(_WORD, "-"), 0)),
    seq(_WORD, one_of("_", "=", "::"), repeat(_WORD, 0)),
)
BEFORE_CODE = one_of(
    seq(repeat(one_of(_WORD, list("./-")), 0), one_of("\\", "@", seq(".", _EXTENSION, NUMBER_END))),
    seq(repeat(_WORD, 0), one_of("_", "=", "::"), _WORD),
)


def rules(kind: str) -> Iterator[Rule]:
    """Yields rules that keep placeholders, entities, tags and quoted code whole."""

    def between(quote: str) -> Fst:
        return seq(quote, repeat(without(CHARACTER, "\n", "\r", quote), 0), quote)

    name = repeat(one_of(_WORD, list(".:!-")))
    attribute = seq(" ", name, "=", one_of(between('"'), between("'"), repeat(_WORD)))
    tag = seq("<", maybe("/"), _LETTER, maybe(name), repeat(attribute, 0), maybe(" "), maybe("/"), ">")
    variable = one_of(seq("{", name, "}"), seq("{{ ", name, " }}"), seq("$", _LETTER, repeat(_WORD, 0)))
    conversion = seq("%", maybe("(", name, ")"), repeat(one_of(DIGIT, list("-+#$.")), 0), repeat(_LETTER))
    for body, before in (
        (one_of(tag, variable, seq("&", maybe("#"), repeat(_WORD), ";")), Context()),
        (conversion, Context(NOT_DIGIT)),
        (between("`"), Context(NUMBER_END)),
    ):
        yield Rule(kind, "no word", body.optimize(), before=before, keep=True)
    # The scanner stops at the first match. This one changes nothing, and spares it the long ones' states.
    yield Rule(kind, "no word", one_of(list("<{$&%`")), keep=True)

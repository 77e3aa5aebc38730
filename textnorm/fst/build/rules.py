"""A grammar: rules, each a transducer between two weighted contexts."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from textnorm.fst.build.builders import Fst, Piece, text
from textnorm.fst.build.tagger import Tagger
from textnorm.fst.build.word_patterns import Choice


class Context:
    """What must stand on one side of a match. It is read, and not consumed.

    Each cue is an acceptor, or a pair of a cost and an acceptor. The cheapest cue that matches counts. If none
    matches, or `unless` does, the rule does not apply. The edge of a line reads as a line feed.

    `clause` holds choices that read whole words on both sides. Each adds a cost, or stops the rule.
    """

    def __init__(
        self, *cues: Piece | tuple[int, Piece], unless: Piece | None = None, clause: Sequence[Choice] = ()
    ) -> None:
        self.clause = tuple(clause)
        pairs = [cue if isinstance(cue, tuple) else (0, cue) for cue in cues or [""]]
        self.cues = [(cost, text(cue)) for cost, cue in pairs]
        self.unless = None if unless is None else text(unless)


ANYWHERE = Context()
NOWHERE = Context(Fst())


@dataclass(frozen=True, eq=False)
class Rule:
    """At each position the longest match wins, then the cheapest, then the one declared first.

    Args:
        kind: The class of the edit, by which users choose and skip rules.
        name: Shown by `textnorm explain`.
        body: A machine from written to spoken, or a list of parts to run in a row. A part is stored once,
            however many rules use it. Weights inside the body choose among this rule's own readings.
        order: The parts by their indexes, in the order in which they write. (1, 0) makes $5 into five dollars.
        only: Narrows what the body reads to what this reads too. Unlike composing, it does not grow the body.
        before: The context on the left, which reads the text as it has been normalized so far.
        after: The context on the right, which reads the source.
        cost: Added to the costs of the two contexts.
        keep: Leave the match as it is, and so protect it from other rules.
        when: The values of the grammar's options under which the rule exists.
        tags: What the clause of a later match knows of this one, beside its class.
    """

    kind: str
    name: str
    body: Piece | Sequence[Piece]
    _: KW_ONLY
    order: Sequence[int] = ()
    only: Fst | None = None
    before: Context = ANYWHERE
    after: Context = ANYWHERE
    cost: int = 0
    keep: bool = False
    when: Mapping[str, str] = field(default_factory=dict)
    tags: frozenset[str] = frozenset()

    @property
    def parts(self) -> Sequence[Piece]:
        return [self.body] if isinstance(self.body, str | Fst) else self.body


@dataclass(frozen=True, eq=False)
class Grammar:
    """What a task's module returns from `grammar()`.

    Args:
        name: The language's name in English.
        rules: In order of priority.
        equivalents: For a piece of plain text, the other ways to write it that every rule should also read.
        spaced: Whether words are set apart by spaces. If so, an edit that would run into a word gets one.
        sentence_start: Where a replacement gets a capital, unless its source starts in lower case.
        sentence_end: Where the dot that ends a match is also a full stop, and so stays.
        options: Each option's values, the default first.
        subtags: For a script or region in lower case, the options that it sets when the language's tag holds it.
        number_words: Each number word in lower case with its value, or "." or "-" for the point and the minus.
            "0?" is a zero only beside another number word.
            With these, `textnorm evaluate` can tell which errors change a number.
        legacy_encoding: The language's commonest encoding before UTF-8, suggested when a file cannot be read.
        first, then: Built-in steps that run before and after the rules, for what no transducer can do:
            each one's name, with its settings as plain values.
        tagger: Gives the readings of the words in a clause.
    """

    name: str
    rules: Sequence[Rule]
    _: KW_ONLY
    equivalents: Mapping[str, Sequence[str]] = field(default_factory=dict)
    spaced: bool = True
    sentence_start: Context = NOWHERE
    sentence_end: Context = NOWHERE
    options: Mapping[str, Sequence[str]] = field(default_factory=dict)
    subtags: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    legacy_encoding: str = ""
    number_words: Mapping[str, int | str] = field(default_factory=dict)
    first: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    then: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    tagger: Tagger | None = None

"""What a clause means, worked out with regular expressions and sets, and none of the compiler."""

import unicodedata
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

import regex

from textnorm.core.words import LETTER
from textnorm.fst._machines import CLAUSE_LIMIT, WORD_LIMIT
from textnorm.fst.build.tagger import WORD_START

_IN_WORD = rf"[{LETTER}\p{{M}}\p{{Cf}}]"
_TOKEN = regex.compile(
    rf"(?P<word>{_IN_WORD}+)|(?P<number>\d(?:[.,]?\d)*)|(?P<edge>[\n\r\t])"
    rf"|(?P<skipped> |(?<=(?<!{_IN_WORD})\p{{Lu}})\.|(?<={_IN_WORD})\.(?= ?(?:,|(?!\p{{Lu}}){LETTER})))|(?P<sign>.)",
    regex.V1,
)


class Token(NamedTuple):
    text: str
    readings: frozenset


_EDGE = Token("", frozenset(["edge"]))


def _within_reach(text):
    return sum(size <= CLAUSE_LIMIT for size in accumulate(len(each.encode(errors="surrogatepass")) for each in text))


@cache
def passes(test, token):
    if test.kind == "tagged":
        return any(test.wanted & tags and not test.refused & tags for tags in (set(r.split()) for r in token.readings))
    if test.kind == "listed":
        spelled = WORD_START + token.text if token.text.isalpha() else token.text
        return any(spelled[index:] in test.wanted for index in range(len(spelled)))
    if test.kind == "prefixed":
        return token.text.startswith(*test.wanted)
    first, *others = [passes(part, token) for part in test.parts] or [False]
    return (
        first and not any(others) if test.kind == "but" else (all if test.kind == "all of" else any)([first, *others])
    )


def ends(pattern, tokens, starts, backwards):
    """Returns how many tokens may have been read after the pattern, if `starts` had been read before it."""
    if pattern.is_test:
        return {each + 1 for each in starts if each < len(tokens) and passes(pattern, tokens[each])}
    if pattern.kind == "either":
        return set().union(*(ends(part, tokens, starts, backwards) for part in pattern.parts))
    if pattern.kind == "loop":
        found = set()
        while starts := ends(pattern.parts[0], tokens, starts, backwards) - found:
            found |= starts
        return found
    for part in reversed(pattern.parts) if backwards else pattern.parts:
        starts = starts and ends(part, tokens, starts, backwards)
    return starts


class Clause:
    """The tokens around line[start:end]. `earlier` holds the start, end and rule of each match before it."""

    def __init__(self, grammar, line, start, end, earlier):
        self._tagger, self._place = grammar.tagger, (start, end, earlier)
        self._equivalents, self._source = grammar.equivalents, line

    @cached_property
    def _line(self):
        pairs = ((other, plain) for plain, others in self._equivalents.items() for other in others)
        return self._source.translate({ord(other): plain for other, plain in pairs if len(other + plain) == 2})

    @cached_property
    def sides(self):
        line, (start, end, earlier) = self._source, self._place
        first = start - _within_reach(line[:start][::-1])
        left = []
        for begin, stop, rule in earlier:
            if stop >= first:
                left += [
                    *self._tokens(first, begin),
                    Token("", frozenset([" ".join(["match", rule.kind, *rule.tags])])),
                ]
                first = stop
        left += self._tokens(first, start)
        right = self._tokens(end, end + _within_reach(line[end:]))
        sides = [*right[:WORD_LIMIT], _EDGE], [*left[::-1][:WORD_LIMIT], _EDGE]
        return [side[: side.index(_EDGE) + 1] for side in sides]

    def _tokens(self, position, end):
        found = []
        while position < end:
            kind = _TOKEN.match(self._line, position).lastgroup
            text = _TOKEN.match(self._line, position, end)[0]
            readings = {kind}
            if kind == "word":
                word = unicodedata.normalize("NFC", regex.sub(r"\p{Cf}", "", text))
                readings |= self._tagger.readings(word) if self._tagger else set()
                readings |= {"capital"} if word[:1].isupper() else set()
                readings |= {"capitals"} if len(word) > 1 and all(map(str.isupper, word)) else set()
            elif kind == "sign" and " " in self._line[max(position - 1, 0) : position + 2]:
                readings.add("spaced")
            if kind != "skipped":
                spelled = word.lower() if kind == "word" else text * (kind == "sign")
                found.append(Token(spelled, frozenset(readings)))
            position += len(text)
        return found

    def holds(self, condition):
        found = ends(condition.pattern, self.sides[condition.is_before], {0}, condition.is_before)
        return bool(found) == condition.must_match

    def cost(self, choices):
        """Returns what the choices cost together, or None if one of them stops the rule."""
        costs = [next((cost for wanted, cost in each if all(map(self.holds, wanted))), None) for each in choices]
        return None if None in costs else sum(costs)

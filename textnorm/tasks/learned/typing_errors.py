"""Outputs that the edit transducer rarely finds: slips of one key, drawn-out words, and words run together."""

import re
from collections import Counter
from collections.abc import Iterator
from math import log1p

from rapidfuzz.distance import OSA, Levenshtein

from textnorm.tasks.learned.memory import PairMemory
from textnorm.tasks.learned.transducer import WordList, bare

RUN = re.compile(r"(.)\1+")
_COMMON, _LEAST_PART = 4.3, 3.0  # Zipf scores
_MOST_SLIPS, _MOST_SPLITS, _MOST_LETTERS = 4, 3, 48
_JOINERS = " _"


class TypingErrors:
    def __init__(self, memory: PairMemory, vocabulary: WordList) -> None:
        self._memory, self._vocabulary = memory.folded, vocabulary
        pairs = [(old, new) for old, answers in memory.folded.items() for new in answers]
        letters = Counter("".join(new for _, new in pairs if new.isalpha()))
        self._letters = [letter for letter, _ in letters.most_common(_MOST_LETTERS)]
        self._edits = Counter(edit for pair in pairs if 0 < OSA.distance(*pair) < 4 for edit in _edits(*pair))
        # Some corpora write a split word with an underscore.
        self._joiner = max(_JOINERS, key=lambda mark: sum(mark in new and mark not in old for old, new in pairs))

    def _zipf(self, word: str) -> float:
        return self._vocabulary.scores.get(word.casefold(), 0.0)

    def _usual(self, word: str) -> str:
        return self._memory[word].most_common(1)[0][0] if word in self._memory else word

    def proposals(self, source: str) -> dict[str, int]:
        """Returns each output with a bit for each way in which it was found."""
        found: dict[str, int] = {}
        is_odd = self._zipf(source) < _COMMON and (source not in self._memory or self._usual(source) != source)
        ways = [self._accented(source), self._shortened(source)]
        for bit, outputs in enumerate([*ways, self._slips(source), self._splits(source)] if is_odd else ways):
            for new in outputs:
                found[new] = found.get(new, 0) | 1 << bit
        return {new: bits for new, bits in found.items() if new and new != source}

    def _accented(self, source: str) -> list[str]:
        return self._vocabulary.accented.get(bare(source), [])

    def _shortened(self, source: str) -> Iterator[str]:
        runs = list(RUN.finditer(source))
        forms = [RUN.sub(r"\1", source), RUN.sub(r"\1\1", source)] if runs else []
        forms += [source[: run.start() + 1] + source[run.end() :] for run in runs[-3:]]
        forms += [re.sub(r"(..+?)\1+", r"\1" * times, source) for times in (1, 2)]
        for form in dict.fromkeys(forms):
            if form != source:
                yield from (each for each in (form, self._usual(form)) if self._zipf(each) or each in self._memory)
                yield from (self._usual(form), *self._accented(form)[:1])

    def _slips(self, source: str) -> list[str]:
        word = re.sub(r"(.)\1\1+", r"\1", source)
        cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
        near = {start + end[1:] for start, end in cuts} | {start + end[1::-1] + end[2:] for start, end in cuts}
        near |= {start + new + end[skip:] for start, end in cuts for new in self._letters for skip in (0, 1)}
        scores, least = self._vocabulary.scores, self._zipf(source) + 0.5
        listed = sorted(each for each in near & scores.keys() if scores[each] > least)
        return sorted(listed, key=lambda each: -scores[each] - self._edit_weight(source, each))[:_MOST_SLIPS]

    def _splits(self, source: str) -> list[str]:
        parts = ((self._usual(source[:at]), self._usual(source[at:])) for at in range(1, len(source)))
        scored = [(sum(own), pair) for pair in parts if min(own := list(map(self._zipf, pair))) > _LEAST_PART]
        return [self._joiner.join(pair) for _, pair in sorted(scored)[-_MOST_SPLITS:]]

    def _edit_weight(self, source: str, new: str) -> float:
        """How often training made the rarest of the edits from one to the other."""
        return log1p(min((self._edits[edit] for edit in _edits(source, new)), default=0))

    def evidence(self, source: str, new: str, bits: int) -> list[float]:
        parts = re.split(f"[{_JOINERS}]", new)
        sizes, zipfs = sorted(map(len, parts)), list(map(self._zipf, parts))
        kinds = {edit.tag for edit in Levenshtein.editops(source, new)}
        return [
            *(bits >> bit & 1 for bit in range(4)),
            *(kind in kinds for kind in ("insert", "delete", "replace")),
            self._edit_weight(source, new),
            OSA.distance(source, new) == 1,
            min(OSA.distance(RUN.sub(r"\1", bare(source)), RUN.sub(r"\1", bare(new))), 4),
            source[:1] == new[:1],
            source[-1:] == new[-1:],
            new.startswith(source) and new != source,
            len(parts) > 1 and min(sizes[0], 4),
            len(parts) > 1 and (sum(zipfs) - 9 * (len(parts) - 1)) / 2,
            min(zipfs) / 2,
            self._usual(new) != new,
            bool(re.search(r"(.)\1\1", source)),
        ]


def _edits(old: str, new: str) -> list[tuple[str, str, bool]]:
    """Returns the runs that differ, and whether each ends the word."""
    runs = (each for each in Levenshtein.opcodes(old, new) if each.tag != "equal")
    return [
        (old[run.src_start : run.src_end], new[run.dest_start : run.dest_end], run.src_end == len(old)) for run in runs
    ]

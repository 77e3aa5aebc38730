"""A weighted edit transducer for words. Each character writes a short piece, in the context of the edits before it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
import polars as pl
import unicodedata2

from textnorm.tasks.learned._beam import EditTable, Prefixes
from textnorm.tasks.learned._ngrams import NGrams
from textnorm.tasks.learned.folder import Folder, ngram_table

EDIT_ORDER, LETTER_ORDER = 5, 6
LETTER_WEIGHT = 0.35
_WIDTH, _MARGIN = 16, 12.0
_OPEN, _LISTED = 6, 10  # how many of the best outputs to propose: of any, and of those in the word list
_MOST_SPELLING_MODELS = 60_000
_MOST_ACCENTED = 2
_HANGUL, _JAMO = re.compile("[가-힣]+"), re.compile("[\u1100-\u11ff]+")


def bare(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata2.normalize("NFD", text)))


def as_jamo(text: str) -> str:
    """A Korean syllable is two or three letters, and an edit of one of them carries over to other syllables."""
    return text if text.isascii() else _HANGUL.sub(lambda run: unicodedata2.normalize("NFD", run[0]), text)


def as_syllables(text: str) -> str:
    """Returns "" if some letters form no syllable."""
    joined = _JAMO.sub(lambda run: unicodedata2.normalize("NFC", run[0]), text)
    return "" if _JAMO.search(joined) else joined


class WordList:
    """Modern words, case-folded, each with its Zipf score, and a model of their letters."""

    def __init__(self, scores: Mapping[str, float], *, by_jamo: bool = True) -> None:
        self.scores = scores
        self.spelled: Callable[[str], str] = as_jamo if by_jamo else str

    @cached_property
    def letters(self) -> NGrams:
        model = NGrams(LETTER_ORDER)
        for word, _ in zip(self.scores, range(_MOST_SPELLING_MODELS), strict=False):
            model.add(self.spelled(word))
        model.finish()
        return model

    @cached_property
    def accented(self) -> dict[str, list[str]]:
        """The commonest words with accents or signs, by their bare letters."""
        found: dict[str, list[str]] = {}
        for word in self.scores:
            if (
                not (word.isascii() and word.isalnum())
                and len(own := found.setdefault(bare(word), [])) < _MOST_ACCENTED
            ):
                own.append(word)
        return found

    def table(self) -> pl.DataFrame:
        return pl.DataFrame([list(self.scores), list(self.scores.values())], {"word": pl.String, "zipf": pl.Float32})


class Transducer:
    def __init__(self, edits: Sequence[tuple[str, str]], model: NGrams) -> None:
        self.edits, self._model = edits, model
        self._machine = EditTable([(source, target.casefold()) for source, target in edits])
        self._costs = np.zeros(len(edits) + 1, np.float32)

    @classmethod
    def of(cls, alignments: Iterable[Sequence[tuple[str, str]]]) -> "Transducer":
        aligned = list(alignments)
        counts = Counter(edit for path in aligned for edit in path)
        # Every letter can stay, and a long piece that was seen once is noise.
        common = [edit for edit, count in counts.items() if count > 1 or len(edit[1]) < 3]
        numbers = {edit: n for n, edit in enumerate(dict.fromkeys([*common, *((old, old) for old, _ in common)]), 1)}
        model = NGrams(EDIT_ORDER)
        for path in aligned:
            if all(edit in numbers for edit in path):
                model.add([numbers[edit] for edit in path])
        model.finish()
        return cls(list(numbers), model)

    @classmethod
    def load(cls, folder: Folder) -> "Transducer":
        return cls(folder.table("edits").select("source", "target").rows(), folder.ngrams("edit-ngrams", EDIT_ORDER))

    def tables(self) -> dict[str, pl.DataFrame]:
        edits = pl.DataFrame(self.edits, {"source": pl.String, "target": pl.String}, orient="row")
        return {"edits": edits, "edit-ngrams": ngram_table(self._model)}

    def proposals(self, word: str, vocabulary: WordList, listed: Prefixes) -> dict[str, float]:
        """Likely outputs with their costs, the cheapest first."""
        found: dict[str, float] = {}
        is_split, word, letters = vocabulary.spelled(word) != word, vocabulary.spelled(word), vocabulary.letters
        for prefixes, count in (None, _OPEN), (listed, _LISTED):
            paths = self._machine.search(
                word, self._costs, self._model, letters, LETTER_WEIGHT, prefixes, _WIDTH, _MARGIN, count
            )
            for cost, path in paths:
                new = "".join(self.edits[edit - 1][1] if edit else old for old, edit in zip(word, path, strict=True))
                new = as_syllables(new) if is_split else new
                if new and new == " ".join(new.split()):
                    found.setdefault(new, cost)
        return dict(sorted(found.items(), key=lambda item: item[1]))

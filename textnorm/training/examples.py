"""Turns corpora and word lists into what the methods learn from."""

import math
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

import polars as pl
import unicodedata2
from rapidfuzz.distance import Levenshtein

from textnorm.core.errors import InputError, MissingExtraError
from textnorm.evaluation.corpus import Corpus
from textnorm.io.lines import read_lines
from textnorm.io.tables.fields import unquoted
from textnorm.io.tables.numbers import parsed
from textnorm.tasks.learned.memory import Sentence
from textnorm.tasks.text.frequencies import zipf_scores
from textnorm.training.job import Job

_PASSAGE = 400  # words
_MOST_WORDS = 400_000
_UNCOUNTED = 3.0  # the Zipf score of a listed word whose frequency is not given
_COMMON, _RAREST_LISTED = 3.0, 2.2
_LONGEST_SENTENCE = 60
_SHARED_MARKS = re.compile(r"""^([("„“«\[]*)(.*?)([.,;:!?…)"”“»\]]*)$""", re.DOTALL)


def sentences_of(corpus: Corpus, *, learns_case: bool) -> list[Sentence]:
    """Pairs of words. Where the corpus has whole sentences, their words are matched up by spelling."""
    if corpus.level in ("phrases", "mentions"):
        raise InputError(f"{corpus.name} has only {corpus.level}. Train this task on whole texts or on words.")
    is_joined = corpus.level == "words"  # Bollmann's preprocessing writes a space as ÷.
    pairs = [
        (item.source, item.references[0].replace("÷", " ") if is_joined else item.references[0])
        for item in corpus.items
    ]
    pairs = pairs if learns_case else [(source.lower(), target.lower()) for source, target in pairs]
    if corpus.level == "sentences":
        return [words for pair in pairs if (words := list(_word_pairs(*pair)))]
    # A corpus with no breaks is one sentence, and parts of it must be held out.
    pieces = (
        span[n : n + _LONGEST_SENTENCE] for span in corpus.sentences() for n in range(0, len(span), _LONGEST_SENTENCE)
    )
    return [[pair for pair in pairs[span.start : span.stop] if pair[0]] for span in pieces]


def in_sentences(sentences: Sequence[Sentence]) -> bool:
    return any(len(sentence) > 1 for sentence in sentences)


def _word_pairs(source: str, target: str) -> Iterator[tuple[str, str]]:
    source, target = " ".join(source.split()) + " ", " ".join(target.split()) + " "
    blocks = Levenshtein.opcodes(source, target).as_matching_blocks()
    start = new_start = 0
    for end, new_end in (
        (each.a + n, each.b + n) for each in blocks for n in range(each.size) if source[each.a + n] == " "
    ):
        old, new = (_SHARED_MARKS.findall(text)[0] for text in (source[start:end], target[new_start:new_end]))
        start, new_start = end + 1, new_end + 1
        # Of words that are merged, the first gets the whole, and the others nothing.
        yield from ((word, "" if n else new[1]) for n, word in enumerate(old[1].split()))


def read_words(paths: Iterable[Path]) -> Counter[str]:
    """A word on each line, with or without a count after it. One with none counts 0."""
    counts: Counter[str] = Counter()
    for path in paths:
        lines = [
            unicodedata2.normalize("NFC", line.strip())
            for line in read_lines(path)
            if line.strip() and line[:2] != "# "
        ]
        if not lines:
            raise InputError(f"{path} holds no words. Write one on each line.")
        rows = [[*map(unquoted, re.split("\t" if "\t" in line else "[ ,;]+", line)), ""] for line in lines]
        cells = pl.Series([row[1] for row in rows])
        cells = pl.select(pl.when(cells.str.contains(r"^\d[\d\s.,]*([eE][-+]?\d+)?$")).then(cells)).to_series()
        # A count is whole, so a mark before its last three digits separates thousands.
        cells = cells.str.replace(r"^([1-9]\d{0,2})[.,](\d{3})$", "$1$2").alias(f"2 of {path}")
        for row, count in zip(rows, parsed(cells, ".").fill_null(0).clip(0, 1e18), strict=True):
            counts[row[0].strip()] += count
    return counts


def modern_words(job: Job) -> dict[str, float]:
    """Case-folded, with Zipf scores, the commonest first: from the user's lists, or else from wordfreq."""
    if job.wordlists:
        counts = read_words(job.wordlists)
        total = counts.total()
        scores = {
            word.casefold(): max(math.log10(count / total) + 9, 1) if count else _UNCOUNTED
            for word, count in reversed(counts.most_common())
        }
        return dict(sorted(scores.items(), key=lambda item: -item[1]))
    try:
        return dict(islice(((word, score) for word, score in zipf_scores(job.lang).items()), _MOST_WORDS))
    except MissingExtraError as error:
        warnings.warn(f"the only modern words will be the answers in training: {error}", stacklevel=2)
        return {}


def held_out(sentences: Sequence[Sentence], part: int, parts: int) -> tuple[list[Sentence], list[Sentence]]:
    """The rest, and one part. Parts take turns by passages, since the rare words of a passage repeat within it."""
    size = max(min(_PASSAGE * len(sentences) // max(sum(map(len, sentences)), 1), len(sentences) // parts), 1)
    rest = [sentence for index, sentence in enumerate(sentences) if index // size % parts != part]
    return rest, [sentence for index, sentence in enumerate(sentences) if index // size % parts == part]


def good_words(sentences: Sequence[Sentence], modern: Mapping[str, float], *, in_context: bool) -> pl.DataFrame:
    """Returns the modern words, and whether each `stays` or is `contested`. docs/formats.md says what those mean.

    A model that sees the context can learn a rare change too, so then one change opens a word to it.
    """
    balance: Counter[str] = Counter()
    pairs = [(old.lower(), new.lower()) for sentence in sentences for old, new in sentence]
    for source, target in pairs:
        balance[source] += int(not in_context) if source == target else -1
    rows = []
    for word in sorted(word for word, score in modern.items() if score >= _RAREST_LISTED and word.isalpha()):
        is_common, expected = modern[word] >= _COMMON, 10 ** (modern[word] - 9) * len(pairs)
        # Leaving it does less harm if modern text has it more often than old text changes it.
        is_contested = is_common and not in_context and 0 < -balance[word] < expected
        if balance[word] >= 0 or is_common:
            rows.append((word, is_common and balance[word] >= 0, is_contested))
    # A word list folds ß to ss, so each such word may really be written with ß.
    sharp = {word.replace("ss", "ß") for word, stays, _ in rows if stays and "ss" in word}
    rows += [(word, False, True) for word in sorted(sharp) if balance[word] >= 0]
    return pl.DataFrame(rows, {"word": pl.String, "stays": pl.Boolean, "contested": pl.Boolean}, orient="row")

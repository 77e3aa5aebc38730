"""BLEU and chrF with sacrebleu's default settings, as counts for each sentence and scores from rows of their sums."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textnorm.core.errors import MissingExtraError

try:
    from sacrebleu.metrics import BLEU, CHRF
    from sacrebleu.metrics.helpers import extract_all_char_ngrams
except ImportError:
    raise MissingExtraError.of("BLEU and chrF", "bleu") from None

_BLEU = BLEU(force=True)


def bleu_counts(text: str, answers: Sequence[str]) -> list[int]:
    score = _BLEU.corpus_score([text], [[answer] for answer in answers])
    return [score.sys_len, score.ref_len, *score.counts, *score.totals]


def bleu(sums: NDArray[Any]) -> NDArray[Any]:
    rows = sums.astype(np.int64).tolist()
    return np.array([BLEU.compute_bleu(row[2:6], row[6:], row[0], row[1], "exp").score for row in rows])


def chrf_counts(text: str, answers: Sequence[str]) -> NDArray[Any]:
    """Returns, for each order, the count of n-grams in the text, in its nearest answer, and in both."""
    found = extract_all_char_ngrams(text, CHRF.CHAR_ORDER)

    def against(answer: str) -> NDArray[Any]:
        orders = zip(found, extract_all_char_ngrams(answer, CHRF.CHAR_ORDER), strict=True)
        return np.ravel([(own.total() if other else 0, other.total(), (own & other).total()) for own, other in orders])

    return max(map(against, answers), key=lambda counts: float(chrf(counts[None])[0]))


def chrf(sums: NDArray[Any]) -> NDArray[Any]:
    """sacrebleu has no public way to score counts. An order with no n-grams is left out of the mean, as it is there."""
    found, wanted, shared = sums[:, 0::3], sums[:, 1::3], sums[:, 2::3]
    orders = np.maximum(np.count_nonzero(found * wanted, axis=1), 1)
    precision, recall = ((shared / np.maximum(total, 1)).sum(axis=1) / orders for total in (found, wanted))
    weighted = CHRF.BETA**2 * precision + recall
    return np.asarray(100 * ((1 + CHRF.BETA**2) * precision * recall / np.where(weighted, weighted, 1)))

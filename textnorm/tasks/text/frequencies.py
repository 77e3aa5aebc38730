"""Modern word frequencies, from wordfreq."""

import math
from functools import lru_cache

from textnorm.catalog import fallbacks
from textnorm.core.errors import MissingExtraError

_SHARED_LISTS = {"hr": "sh", "sr": "sh", "bs": "sh", "no": "nb", "tl": "fil"}


@lru_cache(maxsize=4)
def zipf_scores(lang: str) -> dict[str, float]:
    """Each case-folded word's log10 of occurrences in a billion words, commonest first. Empty for an unknown language.

    A code of four letters, or with a +, names two languages that are mixed.
    """
    try:
        import wordfreq
    except ImportError:
        raise MissingExtraError.of("using modern word frequencies", "words") from None
    code = fallbacks(lang)[-1]  # wordfreq has no list for a script or a region
    scores: dict[str, float] = {}
    for each in [code[:2], code[2:]] if len(code) == 4 and code.isalpha() else code.split("+"):
        if (name := _SHARED_LISTS.get(each, each)) in wordfreq.available_languages():
            for step, words in enumerate(wordfreq.get_frequency_list(name)):
                score = round(9 + math.log10(wordfreq.cB_to_freq(-step)), 2)
                scores |= {word: score for word in words if score > scores.get(word, 0)}
    return dict(sorted(scores.items(), key=lambda item: -item[1]))

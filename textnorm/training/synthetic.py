"""Makes training pairs from modern words: some as they are, and some misspelled as the corpus would have them."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from textnorm.tasks.learned.memory import Sentence
from textnorm.tasks.learned.transducer import as_jamo, as_syllables
from textnorm.training.alignment import Pair

_RAREST = 2.0  # a Zipf score
_FLATTENING = 0.45  # words are drawn by this power of their frequency, since the corpus already has the common ones
_KEPT_SHARE = 0.2
_Context = tuple[object, ...]


class EstimatedNoise:
    """Misspells each letter of a modern word as aligned examples do in the longest context that they show."""

    def __init__(self, alignments: Iterable[Sequence[Pair]]) -> None:
        self._typed: dict[_Context, list[str]] = defaultdict(list)
        for path in alignments:
            word, typed = "".join(target for _, target in path), _by_letter(path)
            for index, piece in enumerate(typed):
                for context in _contexts(word, index, typed[index - 1] if index else ""):
                    self._typed[context].append(piece)
        # Witten-Bell: a context with few kinds of outcome for its count is trusted more.
        self._trust = {context: len(seen) / (len(seen) + len(set(seen))) for context, seen in self._typed.items()}

    def __call__(self, word: str, rng: random.Random) -> str:
        written, word = [""], as_jamo(word)
        for index, letter in enumerate(word):
            trusted = (each for each in _contexts(word, index, written[-1]) if rng.random() < self._trust.get(each, 0))
            written.append(rng.choice(self._typed[context]) if (context := next(trusted, None)) else letter)
        return as_syllables("".join(written)) or as_syllables(word) or word


def _by_letter(path: Sequence[Pair]) -> list[str]:
    """Returns what was typed for each letter of the target. A character that writes nothing joins a neighbour."""
    typed: list[str] = []
    waiting = ""
    for source, target in path:
        if target:
            typed += [waiting + source, *[""] * (len(target) - 1)]
            waiting = ""
        elif typed:
            typed[-1] += source
        else:
            waiting += source
    return typed


def _contexts(word: str, index: int, last_typed: str) -> tuple[_Context, ...]:
    before, letter, after = word[index - 1 : index], word[index], word[index + 1 : index + 3]
    return (
        (letter, after, before, last_typed, 2),
        (letter, after[:1], before, last_typed),
        (letter, after[:1], not before, not last_typed),
        (letter,),
    )


def synthetic_pairs(
    sentences: Sequence[Sentence], words: Mapping[str, float], noise: EstimatedNoise | None, count: int, seed: int
) -> Iterator[Pair]:
    """Without `noise`, every word stays as it is. No pair has a source of the corpus, which knows better."""
    seen = {source.lower() for sentence in sentences for source, _ in sentence}
    answers = Counter(word for sentence in sentences for _, target in sentence for word in target.lower().split())
    weights = {word: 10 ** (_FLATTENING * score) for word, score in words.items() if score >= _RAREST}
    # Word lists fold ß and hold old spellings, so the corpus's own answers count as much as all their words.
    share = sum(weights.values()) / max(sum(each**_FLATTENING for each in answers.values()), 1) or 1
    weights = {word: weight for word, weight in weights.items() if word not in seen or word in answers}
    folded = {word.casefold() for word in answers} - answers.keys()
    weights = {word: weight for word, weight in weights.items() if word not in folded}
    for word, times in answers.items():
        weights[word] = weights.get(word, 0) + share * times**_FLATTENING
    listed, rng = [word for word in weights if word.isalpha()], random.Random(seed)
    totals = list(accumulate(map(weights.__getitem__, listed)))
    for word in rng.choices(listed, cum_weights=totals, k=count) if listed else ():
        source = noise(word, rng) if noise and rng.random() > _KEPT_SHARE else word
        # Noise that happens to give another modern word would teach the network to change that word.
        if source not in seen and (source == word or words.get(source, 0) < _RAREST):
            yield source, word

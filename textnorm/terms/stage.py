"""The task terms."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from textnorm.core.edits import Analysis, Candidates, Reading
from textnorm.core.errors import SettingError, unknown
from textnorm.core.stage import ConfiguredStage, LinkingStage, Match, TextStream, checked_batch, checked_text
from textnorm.tasks.text.step import covered
from textnorm.terms import abbreviations, storage
from textnorm.terms.running_text import Finder

KIND = "terms"
_DEFAULTS = {"mode": "mention", "threshold": "0.3", "top_k": "5", "encoder": "", "device": "auto", "encoding": ""}
_MOST_MATCHES = 1000
_DOUBTFUL = 0.6  # under this, a mention and a name may share no more than one word


class Terms(ConfiguredStage, LinkingStage):
    """What `textnorm.load(task="terms", vocabulary=...)` gives, and a model or an index of that task."""

    def __init__(
        self, settings: Mapping[str, Any], shielded: Sequence[str] = (), *, protected: Sequence[str] = ()
    ) -> None:
        """`protected` lists texts to leave alone. `shielded` is its earlier name."""
        super().__init__(settings)
        self._protected = [*shielded, *protected]
        for name in settings.get("options", {}).keys() - _DEFAULTS.keys():
            raise unknown("option", name, _DEFAULTS, "for terms")
        options = _DEFAULTS | settings.get("options", {})
        if options["mode"] not in ("mention", "text"):
            raise unknown("value", options["mode"], ("mention", "text"), "for the option mode")
        self.takes_mentions = options["mode"] == "mention"
        self._threshold, self._top_k = (
            _number(options, "threshold", float, 0, 1),
            int(_number(options, "top_k", int, 1, _MOST_MATCHES)),
        )
        self._index = storage.opened(settings.get("model"), settings.get("vocabulary"), options)
        self.gpus, self.ids = self._index.gpus, self._index.linker.vocabulary.ids
        self._remembered: dict[str, str] | None = None

    def link(
        self, mentions: Iterable[str], *, context: str | Iterable[str | None] | None = None, top_k: int | None = None
    ) -> list[tuple[Match, ...]]:
        """Each mention's best entries, the best first. There are none if the best is under the threshold.

        `context` is the text that the mentions come from, or one for each. Its abbreviations are expanded first.
        """
        listed = list(map(checked_text, checked_batch(mentions, 1)))
        contexts = [context] * len(listed) if context is None or isinstance(context, str) else list(context)
        if len(contexts) != len(listed):
            raise SettingError(f"there are {len(contexts)} contexts for {len(listed)} mentions. Give one for each.")
        count = self._top_k if top_k is None else int(_number({"top_k": str(top_k)}, "top_k", int, 1, _MOST_MATCHES))
        known = {text: abbreviations.long_forms(text or "") for text in set(contexts)}

        def forms(mention: str, text: str | None) -> Mapping[str, str]:
            guess = abbreviations.guessed(mention, text) if text and mention not in known[text] else {}
            is_name = guess and any(each.score == 1 for each in self._index.linker.link([mention], 1)[0])
            return guess if guess and not is_name else known[text]

        return self._linked(listed, list(map(forms, listed, contexts)), count)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes the index, which `textnorm.load(model=folder)` opens without the vocabulary's file."""
        storage.save(self._index, Path(folder))

    def _linked(
        self, mentions: Sequence[str], known: Sequence[Mapping[str, str]], count: int
    ) -> list[tuple[Match, ...]]:
        asked = list(map(abbreviations.expanded, mentions, known))
        found = self._index.linker.link(asked, count)
        # What is a name as it stands, brackets and all, stays so.
        bracketed = [n for n, each in enumerate(mentions) if each != asked[n] and "(" in each]
        for n, own in zip(bracketed, self._index.linker.link([mentions[n] for n in bracketed], count), strict=True):
            found[n] = own if own and own[0].score == 1 else found[n]
        return [own if own and own[0].score >= self._threshold else () for own in found]

    def _mentions(self, texts: Sequence[str], count: int) -> list[list[tuple[int, int, tuple[Match, ...]]]]:
        """Each line of each text is a mention. An abbreviation holds from the line that defines it."""
        spans, mentions, known = [], [], []
        for number, text in enumerate(map(checked_text, texts)):
            defined, start = {} if self._remembered is None else self._remembered, 0
            for line in text.replace("\r", "\n").split("\n"):
                if (mention := line.strip()) and mention not in self._protected:
                    at = start + line.index(mention)
                    spans.append((number, at, at + len(mention)))
                    defined.update(abbreviations.long_forms(mention) if "(" in mention else {})
                    mentions.append(mention)
                    known.append(abbreviations.used(mention, defined))
                start += len(line) + 1
        found: list[list[tuple[int, int, tuple[Match, ...]]]] = [[] for _ in texts]
        for (number, start, end), matches in zip(spans, self._linked(mentions, known, count), strict=True):
            found[number] += [(start, end, matches)] if matches else []
        return found

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self._index.linker.vocabulary)

    def analyze(self, text: str) -> Analysis:
        return self.analyze_batch([text])[0]

    def analyze_batch(self, texts: Sequence[str]) -> list[Analysis]:
        if not self.takes_mentions:
            return [self._in_running_text(checked_text(text)) for text in texts]
        found = self._mentions(texts, 1)
        is_doubtful = any(matches[0].score < _DOUBTFUL for own in found for _, _, matches in own)
        if is_doubtful and "threshold" not in self._settings.get("options", {}):
            warnings.warn(
                f"some links are doubtful, with a score under {_DOUBTFUL}. See the scores with --json, "
                f"or leave such mentions as they are with --option threshold={_DOUBTFUL}.",
                stacklevel=1,
            )
        return list(map(_replaced, texts, found))

    def _in_running_text(self, text: str) -> Analysis:
        self._index.linker.refuse_fork()
        protected = covered(text, self._protected)
        found = self._finder.replacements(text)
        return Analysis.from_replacements(
            text, [(a, b, new, KIND, rule) for a, b, new, rule in found if not any(protected[a:b])]
        )

    def candidates(self, text: str) -> list[Candidates]:
        if not self.takes_mentions:
            return super().candidates(text)
        return [
            Candidates(
                start,
                end,
                text[start:end],
                tuple(Reading(each.name, round(1000 * (own[0].score - each.score)), KIND, _rule(each)) for each in own),
            )
            for start, end, own in self._mentions([text], self._top_k)[0]
            if own[0].name != text[start:end]
        ]

    def records(self, texts: Sequence[str]) -> list[dict[str, Any]]:
        if not self.takes_mentions:
            return super().records(texts)
        records = []
        for text, found in zip(texts, self._mentions(texts, self._top_k), strict=True):
            matches = [match._asdict() for _, _, own in found for match in own]
            best = next(iter(matches), dict.fromkeys(Match._fields))
            records.append(_replaced(text, found).to_dict() | best | {"matches": matches})
        return records

    def stream(self) -> TextStream:
        """Among mentions, an abbreviation holds for the rest of the document."""
        twin = object.__new__(type(self))  # copy.copy would open the vocabulary again
        vars(twin).update(vars(self), _remembered={})
        return TextStream(twin, ordered=self.takes_mentions)

    def __reduce__(self) -> tuple[Callable[[], "Terms"], tuple[()]]:
        return partial(Terms, self.settings, protected=self._protected), ()


def _rule(match: Match) -> str:
    return "synonym" if match.score == 1 else "nearest"


def _replaced(text: str, found: Sequence[tuple[int, int, tuple[Match, ...]]]) -> Analysis:
    changes = [
        (start, end, own[0].name, KIND, _rule(own[0])) for start, end, own in found if own[0].name != text[start:end]
    ]
    return Analysis.from_replacements(text, changes)


def _number(options: Mapping[str, str], name: str, kind: Callable[[str], float], low: int, high: int) -> float:
    try:
        if low <= (value := kind(options[name])) <= high:
            return value
    except ValueError:
        pass
    raise SettingError(f"the option {name} is {options[name]!r}. Give a number from {low} to {high}.")

"""What is ignored when an output is compared with a reference."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import regex

from textnorm.core.errors import unknown
from textnorm.core.stage import TextStage

IGNORABLE = ("case", "punctuation", "final-punctuation", "spacing")
_PUNCTUATION = regex.compile(r"\p{P}")
_APOSTROPHE = regex.compile(r"(?<=\w)['’](?=\w)")
_WORD_CHARACTER = regex.compile(r"\w")
_FINAL = regex.compile(r"(?r)[\p{P}\s]+\Z")


@dataclass(frozen=True)
class Matching:
    """`words` maps a word to the one that it counts as, or to "" to drop it. `stage` runs first, on both sides."""

    ignore: tuple[str, ...] = ()
    words: Mapping[str, str] = field(default_factory=dict)
    stage: TextStage | None = None

    def __post_init__(self) -> None:
        for name in self.ignore:
            if name not in IGNORABLE:
                raise unknown("thing to ignore", name, IGNORABLE)

    def forms(self, texts: Iterable[str]) -> list[str]:
        """The texts as they are scored. Their words stay apart, for WER."""
        staged = list(texts) if self.stage is None else self.stage.batch(texts)
        return list(map(self._form, staged)) if self.ignore or self.words else staged

    def _form(self, text: str) -> str:
        if "case" in self.ignore:
            text = text.casefold()
        if "punctuation" in self.ignore:
            text = " ".join(_PUNCTUATION.sub(" ", _APOSTROPHE.sub("", text)).split())
        elif "final-punctuation" in self.ignore:
            text = _FINAL.sub("", text)
        if self.words or "spacing" in self.ignore:
            text = " ".join(filter(None, (self.words.get(word, word) for word in text.split())))
        return text

    def key(self, form: str) -> str:
        """Two forms match if their keys are equal."""
        return form.replace(" ", "") if "spacing" in self.ignore else form.strip()

    def holds(self, form: str, phrase: str) -> bool:
        if "spacing" in self.ignore:
            return self.key(phrase) in self.key(form)
        start = form.find(phrase)
        while start >= 0:
            end = start + len(phrase)
            if not _WORD_CHARACTER.search(form[max(start - 1, 0) : start] + form[end : end + 1]):
                return True
            start = form.find(phrase, start + 1)
        return False

    def __str__(self) -> str:
        parts = [f"ignoring {', '.join(self.ignore)}"] if self.ignore else []
        parts += [
            f"{word!r} counts as {other!r}" if other else f"dropping {word!r}" for word, other in self.words.items()
        ]
        parts += [] if self.stage is None else [f"both sides through {self.stage!r}"]
        return "; ".join(parts) or "exact"

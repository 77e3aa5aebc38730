"""Runs a language's two grammars: the written task for number words, and then the one that writes records."""

from collections.abc import Iterator
from functools import lru_cache

from textnorm import catalog
from textnorm.core.stage import checked_text
from textnorm.fst.stage import GrammarStage
from textnorm.fst.table import load_table
from textnorm.tasks.values.joining import joined
from textnorm.tasks.values.records import FoundValue, Value, read
from textnorm.tasks.values.regions import region_of


class ValueFinder:
    def __init__(self, lang: str) -> None:
        table = load_table(catalog.find(lang, catalog.VALUES_TASK))
        self.region = region_of(lang)
        self.records = GrammarStage(table, {"lang": lang, "options": {"order": self.region.order}})
        self.written = GrammarStage(
            load_table(catalog.find(lang, "written")),
            {"lang": lang, "options": {"smallest": "0"}, "skip": ["electronic", "roman"]},
        )

    def find(self, text: str) -> list[FoundValue]:
        return joined(text, self._single(checked_text(text)))

    def _single(self, text: str) -> Iterator[FoundValue]:
        digits = self.written.analyze(text)
        ordinals = {edit.output_start: edit for edit in digits.edits if edit.kind == "ordinal"}
        for edit in self.records.analyze(digits.text).edits:
            start, end = digits.to_source(edit.start, edit.end)
            found = read(edit.replacement, Value("", start, end, text[start:end], None), self.region)
            # The dot that the written task puts after an ordinal could also be a full stop.
            if edit.start in ordinals and found.value.kind == "number":
                found = FoundValue(found.value._replace(kind="ordinal"), ("ordinal",))
            # The grammar's number words are the articles, which count only a unit.
            is_article = found.value.text.lower() in (self.records.number_words or ())
            if not is_article or found.value.text == text.strip():
                yield found


@lru_cache(maxsize=32)
def finder(lang: str) -> ValueFinder:
    return ValueFinder(lang)

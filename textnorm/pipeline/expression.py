"""`pl.col("text").textnorm`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import polars as pl

from textnorm.api import load
from textnorm.core.errors import InputError, SettingError
from textnorm.core.stage import LinkingStage, TextStage
from textnorm.numeric.columns import named
from textnorm.pipeline.by_language import ByLanguage
from textnorm.pipeline.columns import normalize_column, on_texts, records_of_column, text_type
from textnorm.pipeline.parse import Parse
from textnorm.tasks.genetics import Variant, variants
from textnorm.terms.column import LINKS, links


class Namespace:
    """Each method takes the settings of `textnorm.load`, or a stage."""

    def __init__(self, expression: pl.Expr) -> None:
        self._expression = expression

    def normalize(
        self, lang: str | TextStage | None = None, *, lang_column: str | pl.Expr | None = None, **settings: Any
    ) -> pl.Expr:
        """The normalized text. `lang_column` gives each row's language, and a row in one that we lack stays."""
        if lang_column is not None:
            languages = named(lang_column) if isinstance(lang_column, str) else lang_column
            return ByLanguage("", lang=lang, **settings).expression(self._expression, languages)
        stage = _stage(lang, settings)
        return self._mapped(lambda column: normalize_column(stage, column)[0])

    def edits(self, lang: str | TextStage | None = None, **settings: Any) -> pl.Expr:
        """Each text's edits, as a list of structs with the fields of `Edit`."""
        stage = _stage(lang, settings)
        return self._mapped(partial(on_texts, stage.edits_column))

    def link(self, terms: LinkingStage | None = None, **settings: Any) -> pl.Expr:
        """Each mention's entry, as a struct of `id`, `name`, `score` and the list of `matches`."""
        stage = _stage(terms, settings if terms else {"task": "terms", **settings})
        if not isinstance(stage, LinkingStage):
            raise SettingError("link takes a vocabulary, or a model of the task terms, and no lexicon.")
        return self._expression.map_batches(partial(links, stage), LINKS, is_elementwise=True)

    def parse(self, kind: str, *, lang: str, **settings: Any) -> pl.Expr:
        """Each cell's one value, with the settings of `textnorm.steps.Parse`."""
        return Parse(kind, lang=lang, **settings).expression(self._expression)

    def variants(self, **options: str) -> pl.Expr:
        """Each text's gene variants, as a list of structs with the fields of `Variant`."""
        return self._mapped(partial(records_of_column, partial(variants, **options), Variant))

    def graphemes(self) -> pl.Expr:
        """Each text's written syllables, as a list of structs with the fields of `Grapheme`."""
        from textnorm.tasks.text.syllables import Grapheme, graphemes

        return self._mapped(partial(records_of_column, graphemes, Grapheme))

    def _mapped(self, function: Callable[[pl.Series], pl.Series]) -> pl.Expr:
        """Polars learns the result's type from a trial call, and hides an error there. So the check comes apart."""

        def checked(column: pl.Series) -> pl.Series:
            text_type(column.dtype, column.name)
            return column

        def lenient(column: pl.Series) -> pl.Series:
            try:
                text_type(column.dtype, column.name)
            except InputError:
                return column
            return function(column)

        texts = self._expression.map_batches(checked, pl.self_dtype(), is_elementwise=True)
        return texts.map_batches(lenient, is_elementwise=True)


def _stage(lang: str | TextStage | None, settings: dict[str, Any]) -> TextStage:
    if not isinstance(lang, TextStage):
        return load(lang, **settings)
    if settings:
        raise SettingError("give a stage or its settings, not both")
    return lang

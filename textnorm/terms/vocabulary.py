"""Entries with their names, and the lookup of a name."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from textnorm.core.errors import InputError

# A longer text is no mention, and is not looked up.
LONGEST_MENTION = 1000


def tidy(text: pl.Expr) -> pl.Expr:
    return text.str.normalize("NFC").str.replace_all(r"\s+", " ").str.strip_chars()


def fold(text: pl.Expr) -> pl.Expr:
    """Without case, accents and punctuation. The signs of C++ and C# stay, as do other scripts' vowel marks."""
    plain = text.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"[\u0300-\u036f\p{Cf}]", "")
    plain = plain.str.replace_many(["ß", "ς"], ["ss", "σ"]).str.replace_all(r"['’]s\b", "s")
    return plain.str.replace_all(r"(?:[^\p{L}\p{M}\p{N}+#]|\s[+#]+)+", " ").str.strip_chars().str.normalize("NFC")


def as_series(texts: Sequence[str]) -> pl.Series:
    """Polars cannot hold a lone surrogate."""
    return pl.Series(
        [each if each.isascii() else each.encode("utf-8", "replace").decode() for each in texts], dtype=pl.String
    )


class Vocabulary:
    """`names` has a row for each name of each entry, an entry's rows together and its preferred name first.

    `uses` counts how often a name was labelled so in training. `listed` is false if it comes only from there.
    """

    def __init__(self, pairs: pl.DataFrame, source: str = "the vocabulary") -> None:
        given = pairs.with_columns(name=tidy(pl.col("name")))
        given = given if "uses" in given else given.with_columns(uses=pl.lit(0, pl.Int64), listed=True)
        names = (
            given.filter(pl.col("name") != "")
            .group_by("id", "name", maintain_order=True)
            .agg(pl.col("uses").sum(), pl.col("listed").any())
        )
        if names.is_empty():
            raise InputError(f"{source} holds no names. Write an id and a name on each line.")
        self.ids = names["id"].unique(maintain_order=True)
        entry = pl.col("id").replace_strict(self.ids, np.arange(len(self.ids), dtype=np.int32))
        self.names = names.with_columns(entry=entry, folded=fold(pl.col("name"))).sort("entry", maintain_order=True)
        self.starts = np.searchsorted(self.names["entry"].to_numpy(), np.arange(len(self.ids) + 1)).astype(np.int32)
        self.preferred = self.names["name"].gather(self.starts[:-1])

    def table(self) -> pl.DataFrame:
        return self.names.select("id", "name", "uses", "listed")

    @cached_property
    def _sorted(self) -> dict[str, pl.DataFrame]:
        """A shared name goes to the id most often labelled so, or whose preferred name it is, or the first."""
        names = self.names.with_columns(preferred=pl.col("entry").is_first_distinct())
        return {
            key: names.filter(pl.col(key) != "")
            .group_by(key, "entry")
            .agg(pl.col("uses").sum(), pl.col("preferred").any())
            .sort(key, "uses", "preferred", "entry", descending=[False, True, True, False])
            .select(pl.col(key).alias("key"), "entry")
            .filter(pl.col("key").is_first_distinct())
            .rechunk()
            for key in ("name", "folded")
        }

    def find(self, texts: pl.Series, by: str) -> pl.Series:
        """For each text the entry with that "name" or "folded" name, or null."""
        keys, entries = self._sorted[by]
        if keys.is_empty():
            return pl.repeat(None, len(texts), dtype=pl.Int32, eager=True)
        places = keys.search_sorted(texts).clip(upper_bound=len(keys) - 1)
        return pl.select(pl.when(keys.gather(places) == texts).then(entries.gather(places))).to_series()

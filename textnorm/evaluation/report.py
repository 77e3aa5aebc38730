"""The HTML report. Users' text reaches the page only as JSON, and its script sets it only as text."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any

import polars as pl

MOST_ROWS = 200_000
_COMMONEST = 25


def render(figures: dict[str, Any], rows: pl.DataFrame) -> str:
    has_sentences = "sentence" in rows.columns
    if has_sentences:
        rows = rows.with_columns(position=pl.int_range(pl.len()).over("sentence"))
    first_place = pl.selectors.by_name("sentence", "position", "before", "after", require_all=False).first()
    commonest = (
        rows.filter(~pl.col("correct"))
        .group_by("source", "output", reference=pl.col("references").list.first())
        .agg(pl.len(), first_place)
        .sort("len", "source", "output", "reference", descending=[True, False, False, False])
        .head(_COMMONEST)
    )
    shown = rows.sort("correct", maintain_order=True).head(MOST_ROWS).sort("line", maintain_order=True)
    data = figures | {"commonest": commonest.to_dicts(), "rows": shown.to_dict(as_series=False)}
    if has_sentences:
        # Each sentence is stored once, since a copy for each token would grow with the square of its length.
        needed = rows.filter(pl.col("sentence").is_in(pl.concat([shown["sentence"], commonest["sentence"]]).implode()))
        data["sentences"] = dict(needed.group_by("sentence", maintain_order=True).agg("source").iter_rows())
    page, style, script = (
        files(__package__).joinpath(f"report.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    encoded = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return Template(page).substitute(style=style, script=script, script_hash=script_hash, data=encoded)

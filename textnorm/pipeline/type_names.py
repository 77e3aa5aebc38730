"""Polars types as text, so that a saved pipeline can name one."""

import ast
from typing import Any

import polars as pl

from textnorm.core.errors import SettingError

_SHORT = {"string": "String", "integer": "Int64", "float": "Float64", "boolean": "Boolean"}


def named_type(name: Any) -> pl.DataType:
    """Takes a type, or text such as "List(Float32)", which is how Polars prints it. Nothing is evaluated."""
    try:
        given = _built(ast.parse(_SHORT.get(name, name), mode="eval").body) if isinstance(name, str) else name
        return pl.Series(dtype=given).dtype
    except (SyntaxError, ValueError, TypeError, pl.exceptions.PolarsError):
        raise SettingError(
            f"unknown type {name!r}. Give {', '.join(_SHORT)}, or a Polars type such as Date or List(Float32)."
        ) from None


def _built(node: ast.expr | None) -> Any:
    match node:
        case ast.Name(id=name) if isinstance(found := getattr(pl, name, None), type) and issubclass(found, pl.DataType):
            return found
        case ast.Call(func=ast.Name() as kind, args=arguments, keywords=keywords):
            return _built(kind)(*map(_built, arguments), **{str(each.arg): _built(each.value) for each in keywords})
        case ast.Dict(keys=keys, values=values):
            return dict(zip(map(_built, keys), map(_built, values), strict=True))
    return ast.literal_eval(node or "")

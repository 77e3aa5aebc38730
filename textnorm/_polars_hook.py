"""Adds `.textnorm` to Polars expressions whenever Polars is imported, so that the command need not import it."""

import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def install() -> None:
    if "polars" in sys.modules:
        _register(sys.modules["polars"])
    else:
        sys.meta_path.insert(0, _AfterPolars())


def _register(polars: ModuleType) -> None:
    polars.api.register_expr_namespace("textnorm")(_namespace)


def _namespace(expression: Any) -> Any:
    return importlib.import_module("textnorm.pipeline.expression").Namespace(expression)


class _AfterPolars:
    """A finder that lets the others find Polars, and registers the namespace once it has loaded."""

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        if name != "polars":
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, _AfterPolars))
        spec = next(filter(None, (finder.find_spec(name, path) for finder in others)), None)
        if spec is None or spec.loader is None:
            return spec
        execute = spec.loader.exec_module

        def execute_and_register(module: ModuleType) -> None:
            execute(module)
            if module.__name__ == name:
                _register(module)

        spec.loader.exec_module = execute_and_register  # type: ignore[method-assign]
        return spec

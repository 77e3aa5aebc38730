"""Builds each machine once. Most rules differ from others in one part, and the compiler stores a part once."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import pynini

_Result = TypeVar("_Result")
_results: dict[Hashable, tuple[Any, Any]] = {}


def once(function: Callable[..., _Result], *arguments: Any) -> _Result:
    """Like `functools.cache`, but a machine, which has no hash, counts by its identity. Never change the result."""
    key = function, *((id(each),) if isinstance(each, pynini.Fst) else each for each in arguments)
    if key not in _results:
        # Keeping the arguments stops their identities from being used again.
        _results[key] = function(*arguments), arguments
    result: _Result = _results[key][0]
    return result

"""Errors that a user can act on. Each message gives the cause, the place and the fix."""

from collections.abc import Iterable, Sequence


class TextnormError(Exception):
    """Base of every error that textnorm raises on purpose."""


class SettingError(TextnormError, ValueError):
    """A language, task, class, option or other setting is wrong."""


class InputError(TextnormError):
    """A file cannot be read as what it should be."""


class OutputError(TextnormError):
    """A result cannot be written."""


class TableError(TextnormError):
    """A compiled grammar is damaged, or of a format that this release does not know."""


class GrammarError(TextnormError):
    """A grammar's source cannot be compiled."""


class MissingExtraError(TextnormError, ImportError):
    """A feature needs a library that is not installed."""

    @classmethod
    def of(cls, feature: str, extra: str) -> "MissingExtraError":
        return cls(f"{feature} needs the '{extra}' extra: in textnorm's folder, run pip install '.[{extra}]'")


def unknown(what: str, name: object, known: Iterable[str], place: str = "") -> SettingError:
    """The error for a name that is not among the known ones, with the nearest one suggested."""
    import difflib  # it would slow every start

    choices = sorted(known)
    nearest = difflib.get_close_matches(str(name).lower(), choices, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    where = f" {place}" if place else ""
    return SettingError(f"unknown {what} {name!r}{where}.{hint} Known: {listing(choices) or 'none'}.")


def require_columns(wanted: Iterable[str], names: Sequence[str]) -> None:
    for name in wanted:
        if name not in names:
            raise unknown("column", name, names)


def as_names(given: object, key: str, *, required: bool = False) -> tuple[str, ...]:
    names = [given] if isinstance(given, str) else given
    if not isinstance(names, Sequence) or not all(isinstance(name, str) for name in names) or (required and not names):
        raise SettingError(f"'{key}' must be a column's name or a list of names, not {given!r}.")
    return tuple(names)


def listing(names: Sequence[str]) -> str:
    """The names with commas. A long run of numbers is given by its ends."""
    numbers = sorted(int(name) for name in names if name.isdecimal())
    if len(numbers) == len(names) > 3 and numbers[-1] - numbers[0] == len(names) - 1:
        return f"{numbers[0]} to {numbers[-1]}"
    return ", ".join(names)

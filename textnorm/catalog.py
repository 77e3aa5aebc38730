"""Which languages have which tasks. It is read off the compiled tables, so no code names a language."""

from pathlib import Path

from textnorm.errors import SettingError, unknown

DEFAULT_TASK = "spoken"
TABLE_SUFFIX = ".tnfst"
BUNDLED_TABLES = Path(__file__).parent / "tables"


def table_name(lang: str, task: str) -> str:
    return f"{lang}.{task}{TABLE_SUFFIX}"


def tables() -> dict[tuple[str, str], Path]:
    """The compiled grammar of each language and task."""
    found = {}
    for path in sorted(BUNDLED_TABLES.glob(table_name("*", "*"))):
        lang, task = path.stem.split(".")
        found[lang, task] = path
    return found


def languages_by_task() -> dict[str, list[str]]:
    by_task: dict[str, list[str]] = {}
    for lang, task in tables():
        by_task.setdefault(task, []).append(lang)
    return by_task


def find(lang: str | None, task: str) -> Path:
    """The table for a language tag, in any case. `lt-LT` and `lt_LT` fall back to `lt`."""
    known = tables()
    languages = {code.lower(): code for code, _ in known}
    if not lang:
        raise SettingError(f"name a language, with --lang or lang=. Known: {', '.join(languages.values())}.")
    tag = str(lang).lower().replace("_", "-")
    code = languages.get(tag) or languages.get(tag.partition("-")[0])
    if code is None:
        raise unknown("language", lang, languages.values())
    if (code, task) not in known:
        raise unknown("task", task, (name for other, name in known if other == code), f"for {code}")
    return known[code, task]

"""Which languages have which tasks. It is read off the compiled tables, so no code names a language."""

from collections.abc import Iterable, Iterator
from itertools import combinations, takewhile
from pathlib import Path

from textnorm.core.errors import SettingError, unknown

DEFAULT_TASK = "spoken"
VALUES_TASK = "values"  # its grammar writes records, which only textnorm.values and parse read
GRAMMAR_TASKS = (
    "spoken", "written", "clean", "script", "homophones", "scoring", "historical", "lexical", "variants", VALUES_TASK,
)  # fmt: skip
MODEL_TASKS = ("orthography", "capitals")
ANY_LANGUAGE = "any"  # the code of a grammar that serves every language with none of its own
TABLE_SUFFIX = ".tnfst"
PLUGIN_GROUP = "textnorm.languages"
BUNDLED_TABLES = Path(__file__).parent / "compiled"
_MOST_SUBTAGS = 4
_REFUSED = {
    ("gez", "homophones"): "Ge'ez has no homophones to fold: the letters that sound alike in Amharic are distinct "
    "there, and tell words apart. Use --task clean."
}


def table_name(lang: str, task: str) -> str:
    return f"{lang}.{task}{TABLE_SUFFIX}"


def tables(*, plugins: bool = True) -> dict[tuple[str, str], Path]:
    """The compiled grammar of each language and task. Another package cannot replace a bundled one."""
    found: dict[tuple[str, str], Path] = {}
    for folder in [BUNDLED_TABLES, *(_plugin_folders() if plugins else [])]:
        for path in sorted(folder.glob(table_name("*", "*"))):
            lang, _, task = path.stem.partition(".")
            found.setdefault((lang, task), path)
    return found


def _plugin_folders() -> Iterator[Path]:
    """Each entry point names a package that holds tables."""
    from importlib.metadata import entry_points
    from importlib.util import find_spec

    for point in entry_points(group=PLUGIN_GROUP):
        try:
            spec = find_spec(point.module)
        except ImportError:
            spec = None
        if spec is None or not spec.submodule_search_locations:
            raise SettingError(
                f"the language plugin {point.name!r} names {point.value}, which is no package. Reinstall it."
            )
        yield from map(Path, spec.submodule_search_locations)


def models() -> dict[str, Path]:
    """The bundled models, each named LANGUAGE-TASK. In a clone they stand beside the package."""
    package = Path(__file__).parent
    folder = package / "models" if (package / "models").is_dir() else package.parent / "models"
    return {path.parent.name: path.parent for path in sorted(folder.glob("*/model.toml"))}


def default_model(lang: str | None, task: str) -> str | None:
    """The bundled model for a task that no grammar does."""
    if task not in MODEL_TASKS:
        return None
    known = model_languages(task)
    for code in _matching(lang, known):
        return f"{code}-{task}"
    raise SettingError(
        f"{task} is bundled for --lang {', '.join(known)}. For another language, make a model with 'textnorm train'."
    )


def model_languages(task: str) -> list[str]:
    return [name.removesuffix(f"-{task}") for name in models() if name.endswith(f"-{task}")]


def languages_by_task() -> dict[str, list[str]]:
    by_task: dict[str, list[str]] = {}
    for lang, task in tables():
        by_task.setdefault(task, []).append(lang)
    return by_task


def find(lang: str | None, task: str) -> Path:
    """Returns the table for a language tag, or for the closest of its `fallbacks`."""
    if reason := _REFUSED.get((fallbacks(lang)[-1], task)):
        raise SettingError(reason)
    # Looking through the installed packages is slow, so the bundled tables go first.
    known = tables(plugins=False)
    if (lang or ANY_LANGUAGE, task) not in known:
        known = tables()
    codes = _codes(lang, known)
    for code in codes:
        if (code, task) in known:
            return known[code, task]
    languages = sorted({code for code, name in known if name == task})
    if not languages and codes == [ANY_LANGUAGE]:
        raise unknown("task", task, {*(name for _, name in known), *MODEL_TASKS, "terms"})
    if not lang:
        raise SettingError(f"name a language, with --lang or lang=. Known for {task}: {', '.join(languages)}.")
    if codes == [ANY_LANGUAGE]:
        raise unknown("language", lang, languages, f"for {task}")
    own = {name for code, name in known if code in codes} - {VALUES_TASK}
    own |= {name for name in MODEL_TASKS if _matching(lang, model_languages(name))}
    raise unknown("task", task, own, f"for {codes[0]}")


def require_language(lang: str) -> None:
    """For a task that builds on a language's other tasks, where a misspelt code would silently get none."""
    if _codes(lang, tables(plugins=False)) == [ANY_LANGUAGE] != [lang] and _codes(lang, tables()) == [ANY_LANGUAGE]:
        error = unknown("language", lang, {code for code, _ in tables()} - {ANY_LANGUAGE})
        raise SettingError(f"{error} For any other, name none.")


def has(lang: str | None, task: str) -> bool:
    known = tables(plugins=False)
    return any((code, task) in known for code in _codes(lang, known))


def _codes(lang: str | None, known: Iterable[tuple[str, str]]) -> list[str]:
    """The codes under which a tag's tables may stand, the closest first."""
    return [*_matching(lang, (code for code, _ in known)), ANY_LANGUAGE]


def _matching(lang: str | None, codes: Iterable[str]) -> list[str]:
    by_tag = {code.lower(): code for code in codes}
    return [by_tag[tag] for tag in fallbacks(lang) if tag in by_tag]


def fallbacks(lang: str | None) -> list[str]:
    """Returns the tags to try, in lower case: `zh_Hant_TW` gives zh-hant-tw, zh-hant, zh-tw and zh."""
    tag = str(lang or "").lower().replace("_", "-")
    language, *rest = tag.split("-")
    # A single letter starts an extension, whose subtags are no script or region.
    subtags = list(takewhile(lambda subtag: len(subtag) > 1, rest[:_MOST_SUBTAGS]))
    kept = (each for count in range(len(subtags), -1, -1) for each in combinations(subtags, count))
    return list(dict.fromkeys([tag, *("-".join([language, *each]) for each in kept)]))

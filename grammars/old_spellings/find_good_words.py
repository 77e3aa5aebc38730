"""Lists the modern words that a language's changes would take for old ones.

Run it after you edit the changes: python -m grammars.old_spellings.find_good_words LANG DICTIONARY
It needs wordfreq, hunspell, and the Hunspell dictionary of that name, such as de_DE or en_US,en_GB.
"""

import importlib
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from textnorm.fst.build import read_table
from textnorm.tasks.text.frequencies import zipf_scores
from textnorm.tasks.text.respelling import Respelling
from textnorm.tasks.text.step import StepOptions

_FOLDER = Path(__file__).parent
_SHORT_LIST = 100_000  # a list of fewer words lacks many ordinary ones
_RAREST_NAME = 2.0


def _accepted(words: Iterable[str], dictionary: str) -> set[str]:
    listed = sorted(words)
    command = ["hunspell", "-i", "utf-8", "-d", dictionary, "-G"]
    done = subprocess.run(command, input="\n".join(listed), capture_output=True, encoding="utf-8", check=True)
    return set(listed) & set(done.stdout.split())


def _undone(word: str, changes: Sequence[Sequence[Any]]) -> Iterator[str]:
    """Yields each spelling that one change turns into `word`."""
    for old, new, *_ in changes:
        for at in range(len(word) - len(new) + 1):
            if word.startswith(new, at) and not (old[0] == "^" and at) and not (old[-1] == "$" and word[at:] != new):
                yield word[:at] + old.strip("^$") + word[at + len(new) :]


def good_words(lang: str, dictionary: str) -> list[str]:
    settings = importlib.import_module(f"grammars.{lang}.historical").grammar().then["respelling"]
    respell = Respelling({**settings, "good words": "", "old words": {}}, StepOptions({}, ()))
    scores = zipf_scores(lang)
    words = {word for word in scores if word.isalpha()}
    # hunspell accepts any word that its dictionary's encoding cannot hold, so only usual letters are tried.
    letters = {letter for letter, count in Counter("".join(words)).items() if count > len(words) / 2000}
    if len(scores) < _SHORT_LIST:
        words |= {old for word in words for old in _undone(word, settings["changes"])}
    words = set(filter(letters.issuperset, words))
    if ["s$", "ß"] in settings["changes"]:  # wordfreq writes ß as ss
        words |= {word.replace("ss", "ß") for word in words}
    titled = _accepted(map(str.title, words), dictionary)
    changed = {word for word in words if word.title() in titled and respell.best(word, True)[1]}
    lower = _accepted(changed, dictionary)
    titled = {word.title() for word in changed - lower}
    # A common word with a letter that the language has dropped is a foreign name: São, Niño.
    rows = read_table(_FOLDER / f"{lang}.tsv")
    dropped = [pair.split("=")[0] for row in rows if row["kind"] == "always" for pair in row["changes"].split()]
    common = (word for word, score in scores.items() if score >= _RAREST_NAME and len(word) > 2 and word.isalpha())
    foreign = {word.title() for word in common if any(letter in word[1:] for letter in dropped)}
    # Old texts often write a noun without its capital.
    return sorted(lower | foreign | (set(map(str.lower, titled)) if settings.get("capital nouns") else titled))


if __name__ == "__main__":
    lang, dictionary = sys.argv[1:]
    head = f"# Written by find_good_words.py, with the Hunspell dictionary {dictionary}."
    lines = [head, "word", *good_words(lang, dictionary), ""]
    (_FOLDER / "good_words" / f"{lang}.tsv").write_text("\n".join(lines), encoding="utf-8")

"""Reads the transcripts of a test set, in the layouts that speech toolkits use."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import regex

from textnorm.core.errors import InputError, SettingError, unknown
from textnorm.core.words import UNSPACED
from textnorm.io.lines import display_name, read_lines
from textnorm.io.paths import format_of, plain_suffix

FORMATS = ("lines", "kaldi", "trn", "manifest")
# A manifest's keys, in order of preference
REFERENCE_KEYS = ("text", "reference", "ref", "sentence", "transcript")
HYPOTHESIS_KEYS = ("pred_text", "prediction", "hypothesis", "hyp")
_ID_KEYS = ("id", "utt_id", "utterance_id", "key", "audio_filepath", "audio_path", "audio", "path")
_OTHER_SUFFIXES = (".csv", ".srt", ".vtt", ".ctm", ".stm")
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_TRN_ID = re.compile(r"\(([^\s()]+)\)\s*\Z")
# Speech can start with these as well as an id can: 12, 3.5, $5, 21st, 10-15, 9:30am.
_NUMBER = re.compile(r"\W?\d+(?:[-–.,:/]\d+)?(?:,\d{3})*-?[^\W\d_]{0,3}\W*")
_DIGIT_OR_UNDERSCORE = re.compile(r"[\d_]")
_UNSPACED = regex.compile(UNSPACED, regex.V1)  # in Thai or Chinese, the first field is a whole phrase
_MANY = 50  # so many sentences never all start with different words


class Utterance(NamedTuple):
    line: int
    id: str  # empty if the file has none
    text: str


class TranscriptFile:
    """Holds a whole file, so that a pipe is read only once."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path, self.name = path, display_name(path)
        if format_of(path) in ("parquet", "arrow", "xlsx"):
            raise self.unsupported()
        self.lines = list(read_lines(path, encoding))
        self.filled = [(number, line) for number, line in enumerate(self.lines, 1) if line.strip()]

    def unsupported(self) -> SettingError:
        return SettingError(
            f"{self.name} is a {plain_suffix(self.path)} file, which wer does not read. "
            "Save it as plain lines, as lines that start with an id, or as JSON Lines."
        )

    def utterances(self, format: str) -> list[Utterance]:
        """Reads any format but a manifest."""
        if format == "lines":
            return [Utterance(number, "", line) for number, line in enumerate(self.lines, 1)]
        if format == "kaldi":
            return [Utterance(number, *[*line.split(maxsplit=1), ""][:2]) for number, line in self.filled]
        found = []
        for number, line in self.filled:
            if not (last := _TRN_ID.search(line)):
                raise InputError(f"{self.name}, line {number}: it ends with no id. Write it as: the words (id)")
            found.append(Utterance(number, last[1], line[: last.start()]))
        return found


class Manifest:
    """The objects of a JSON Lines file."""

    def __init__(self, file: TranscriptFile) -> None:
        self.name = file.name
        self._rows = [(number, self._parsed(number, line)) for number, line in file.filled]
        self.names = list(dict.fromkeys(key for _, row in self._rows for key in row))
        # A data set's `audio` may be an object, which is no id.
        self.id_keys = [key for key in _ID_KEYS if any(_is_id(row.get(key)) for _, row in self._rows)]

    def _parsed(self, number: int, line: str) -> dict[str, Any]:
        try:
            row, cause = json.loads(line, strict=False), "it is not an object"
        except (ValueError, RecursionError) as error:
            row, cause = None, f"it is not JSON ({getattr(error, 'msg', error)})"
        if not isinstance(row, dict):
            raise InputError(f"{self.name}, line {number}: {cause}. Write one {{...}} on each line.")
        return row

    def text_key(self, wanted: Sequence[str], remedy: str) -> str:
        for key in wanted:
            if key in self.names or not self._rows:
                return key
        raise SettingError(
            f"{self.name} has no key {' or '.join(map(repr, wanted))}, only {', '.join(self.names[:40])}. {remedy}"
        )

    def utterances(self, key: str, id_key: str | None) -> Iterator[Utterance]:
        for number, row in self._rows:
            place, text = f"{self.name}, line {number}", row.get(key)
            if not isinstance(text, str):
                cause = f"{key!r} is {json.dumps(text)[:40]}, which is no text" if key in row else f"it has no {key!r}"
                raise InputError(f'{place}: {cause}. Write "" where nothing was said.')
            if id_key and not _is_id(row.get(id_key)):
                raise InputError(f"{place}: it has no id in {id_key!r}. Add one, or name another key with --id-key.")
            name = str(row[id_key]) if id_key else ""
            # NeMo's manifests cut one recording into several utterances.
            if id_key == "audio_filepath" and (offset := row.get("offset")):
                name += f"@{str(offset).removesuffix('.0')}"
            try:
                (name + text).encode()
            except UnicodeEncodeError:
                raise InputError(f"{place}: it has half of a surrogate pair, which is no character. Fix it.") from None
            yield Utterance(number, name, text)


def _is_id(value: object) -> bool:
    return type(value) in (str, int) and value != ""


def formats_of(files: Sequence[TranscriptFile], given: Sequence[str]) -> list[str]:
    """Returns the format of each file. `given` names one for each, one for all that are no manifests, or none."""
    for name in given:
        if name not in FORMATS:
            raise unknown("format", name, FORMATS)
    if len(given) > len(files):
        raise SettingError("--format has more names than there are files. Give one, or one for each file.")
    if len(given) == len(files):
        return list(given)
    plain = [file for file in files if not _is_manifest(file)]
    format = given[0] if given else _plain_format(plain) if plain else ""
    return [format if file in plain else "manifest" for file in files]


def _is_manifest(file: TranscriptFile) -> bool:
    is_named = plain_suffix(file.path) == ".json" or format_of(file.path) == "jsonl"
    return is_named or any(_JSON_START.match(line) for _, line in file.filled[:2])


def _plain_format(files: Sequence[TranscriptFile]) -> str:
    """Ids that are taken for words lower the WER, and words that are taken for ids hide errors. So doubt is refused."""
    for file in files:
        if plain_suffix(file.path) in _OTHER_SUFFIXES:
            raise file.unsupported()
    lines = [[line for _, line in file.filled] for file in files]
    candidates = {
        "trn": [[found[1] if (found := _TRN_ID.search(line)) else "" for line in each] for each in lines],
        "kaldi": [[line.split(maxsplit=1)[0] for line in each] for each in lines],
    }
    for format, ids in candidates.items():
        if all(_looks_like_id(name) for each in ids for name in each) and len(set(ids[0])) > 1:
            return format
    has_tabs = any(_most(["\t" in line.strip() for line in each]) for each in lines)
    for format, ids in candidates.items():
        if _may_be_ids(ids, lines) or (format == "kaldi" and has_tabs):
            names = " and ".join(file.name for file in files)
            example = next((name for each in ids for name in each if name), "")
            raise SettingError(
                f"it is not clear whether the lines of {names} hold ids, such as {example[:40]!r}. "
                f"Pass --format {format} if they do, or --format lines if they hold only words."
            )
    return "lines"


def _looks_like_id(word: str) -> bool:
    """Many languages attach endings to digits, so beyond ASCII only an underscore counts."""
    return "_" in word or (word.isascii() and any(map(str.isdigit, word)) and not _NUMBER.fullmatch(word))


def _most(flags: Sequence[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def _may_be_ids(ids: Sequence[Sequence[str]], lines: Sequence[Sequence[str]]) -> bool:
    if any(len(set(each)) > 1 and _most(list(map(_looks_like_id, each))) for each in ids):
        return True
    first, last = ids[0], ids[-1]
    distinct = set(first)
    if any(map(_UNSPACED.search, first)):
        return False
    if not (_most([" " in line.strip() for line in lines[0]]) and 2 * len(distinct) > len(first)):
        return False
    if len(distinct) == len(first) >= _MANY:
        return True
    shared = distinct.intersection(last)
    if _most([name in shared and bool(_DIGIT_OR_UNDERSCORE.search(name)) for name in first]):
        return True
    return first != last and len(shared) == len(first) == len(last)  # the same words in another order

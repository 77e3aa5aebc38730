"""Reads reference corpora as they are published."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from textnorm.core.errors import InputError, SettingError, unknown
from textnorm.evaluation.corpus import Corpus, Item, Level, as_bollmann, merge_repeats
from textnorm.evaluation.table_readers import has_phrase_header, read_pairs, read_phrases
from textnorm.io.lines import read_lines
from textnorm.io.paths import format_of, plain_suffix

_TARGET_SUFFIXES = {".src": (".trg", ".tgt", ".ref"), ".source": (".target",)}
_LEVELS: dict[str, Level] = {
    "pairs": "sentences",
    "google": "tokens",
    "nemo": "sentences",
    "manifest": "sentences",
    "norm": "tokens",
    "words": "words",
    "parallel": "sentences",
    "phrases": "phrases",
    "pubtator": "mentions",
}
FORMATS = tuple(_LEVELS)
_PUBTATOR_TEXT = re.compile(r"(\w+) ?\|([ta])\|")


def read_corpus(
    path: Path,
    *,
    format: str | None = None,
    target: Path | None = None,
    columns: Sequence[str] = (),
    reverse: bool = False,
    preprocess: str | None = None,
    encoding: str | None = None,
    for_training: bool = False,
    of_mentions: bool = False,
) -> Corpus:
    """A repeated input among sentences becomes one item with several answers, except in training or of mentions."""
    if preprocess not in (None, "bollmann"):
        raise unknown("preprocessing", preprocess, ["bollmann"])
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name one corpus file in it.")
    format = format or ("parallel" if target else "words" if preprocess else _detected(path, encoding))
    readers: dict[str, Callable[[], Iterator[Item]]] = {
        "pairs": lambda: read_pairs(path, columns, encoding),
        "manifest": lambda: read_pairs(path, columns, encoding, "jsonl"),
        "phrases": lambda: read_phrases(path, columns, encoding),
        "google": lambda: _google(path, encoding),
        "pubtator": lambda: _pubtator(path, encoding),
        "nemo": lambda: _nemo(path, encoding),
        "norm": lambda: _token_pairs(path, encoding, in_sentences=True, lenient=bool(preprocess)),
        "words": lambda: _token_pairs(path, encoding, in_sentences=False, lenient=bool(preprocess) or for_training),
        "parallel": lambda: _parallel(path, target or _target_beside(path), encoding),
    }
    if format not in readers:
        raise unknown("corpus format", format, readers)
    if columns and format not in ("pairs", "manifest", "phrases"):
        raise SettingError(f"{path} is read as {format}, which has no named columns. Pass --format pairs.")
    items = readers[format]()
    if reverse:
        items = (item._replace(source=each, references=(item.source,)) for item in items for each in item.references)
    corpus = Corpus(
        str(path),
        format,
        "mentions" if of_mentions else _LEVELS[format],
        list(as_bollmann(items) if preprocess else items),
    )
    if not corpus.items:
        raise InputError(f"{path} holds no examples in the format {format}. Check the file, and --format.")
    if format == "pairs" and not columns:
        _check_guessed_columns(corpus)
    if not for_training and not of_mentions and format in ("pairs", "nemo", "phrases"):
        merged, rows = merge_repeats(corpus.items)
        return replace(corpus, items=merged, rows=rows)
    return corpus


def _check_guessed_columns(corpus: Corpus) -> None:
    """A title, or a third column of notes, would otherwise be scored without a word."""
    first, start = corpus.items[0], corpus.items[:50]
    if first.references == ("",):
        raise InputError(f"{corpus.name}, line {first.line}: it has no answer. If it is a title, remove it.")
    if 2 * len({item.kind for item in start if " " in item.kind}) > len(start):
        raise SettingError(f"the classes in {corpus.name} look like text. Choose its columns, as in --columns 1,2.")


def _detected(path: Path, encoding: str | None) -> str:
    suffix, table = plain_suffix(path), format_of(path)
    if table in ("parquet", "arrow", "xlsx"):
        return "pairs"
    if path.exists() and not path.is_file():
        raise SettingError(f"{path} is a pipe, whose format cannot be found without using it up. Save it to a file.")
    if suffix in _TARGET_SUFFIXES:
        return "parallel"
    lines = [line for line in islice(read_lines(path, encoding), 2000) if line.strip()]
    if suffix == ".norm":
        return "norm"
    if suffix == ".json" or table == "jsonl":
        return "manifest"
    if any(line.startswith("<eos>\t") for line in lines):
        return "google"
    if lines and _PUBTATOR_TEXT.match(lines[0]):
        return "pubtator"
    if has_phrase_header(lines):
        return "phrases"
    if table in ("csv", "tsv") or not lines:
        return "pairs"
    if 2 * sum("\t" in line for line in lines) > len(lines):
        single_words = sum(line.count("\t") == 1 and " " not in line for line in lines)
        return "words" if single_words > 0.8 * len(lines) else "pairs"
    if any("~" in line for line in lines[:3]):
        return "nemo"
    raise SettingError(
        f"the format of {path} is not clear. Pass --target, or --format with one of: {', '.join(FORMATS)}."
    )


def google_reading(token: str, spoken: str) -> str:
    """<self> and a lone sil stand for the token itself. Marks of pauses and of letters are dropped."""
    if spoken in ("<self>", "sil", token):
        return token
    return " ".join(word.removesuffix("_letter") for word in spoken.split() if word not in ("sil", "_letter"))


def _google(path: Path, encoding: str | None) -> Iterator[Item]:
    sentence = 0
    for number, line in enumerate(read_lines(path, encoding), 1):
        fields = line.split("\t")
        if fields[0] == "<eos>":
            sentence += 1
        elif len(fields) == 3:
            kind, source, spoken = fields
            yield Item(number, sentence, source, (google_reading(source, spoken),), kind)
        elif line.strip():
            raise InputError(
                f"{path}, line {number}: it has {len(fields)} fields. Write a class, a token and its reading."
            )


def _token_pairs(path: Path, encoding: str | None, *, in_sentences: bool, lenient: bool) -> Iterator[Item]:
    """`lenient` drops a line with no target, as Bollmann's preprocessing does."""
    sentence = 0
    for number, line in enumerate(read_lines(path, encoding), 1):
        fields = line.split("\t")
        if not line.strip(" \t"):
            sentence += 1
        elif len(fields) == 2:
            yield Item(number, sentence if in_sentences else number, fields[0], (fields[1],))
        elif not (lenient and len(fields) == 1):
            raise InputError(
                f"{path}, line {number}: it has {len(fields)} fields, not 2. Write a token, a tab and its target; "
                "an empty target keeps its tab."
            )


def _nemo(path: Path, encoding: str | None) -> Iterator[Item]:
    """input~answer; or a line ~input or input~~RAW, and its answers on the lines below."""
    kind = found[1] if (found := re.match(r"test_cases_(\w+)", path.name)) else ""
    heading: str | None = None
    for number, line in enumerate(read_lines(path, encoding), 1):
        source, tilde, answer = line.partition("~")
        if not line.strip() or line.endswith("~~0"):
            continue
        if line.endswith("~~RAW") or (line.startswith("~") and line.count("~") == 1):
            heading = line.removesuffix("~~RAW") if line.endswith("~~RAW") else answer
        elif heading is not None:
            yield Item(number, number, heading, (line.removesuffix("~~1"),), kind)
        elif tilde and "~" not in answer:
            yield Item(number, number, source, (answer,), kind)
        else:
            raise InputError(f"{path}, line {number}: it has {line.count('~')} of ~, not 1. Write input~answer.")


def _pubtator(path: Path, encoding: str | None) -> Iterator[Item]:
    """A title, an abstract, and a line for each mention. Several ids, joined by | or +, count as one."""
    document, text = 0, ""
    for number, line in enumerate(read_lines(path, encoding), 1):
        fields = line.split("\t")
        if found := _PUBTATOR_TEXT.match(line):
            document, text = (number, "") if found[2] == "t" else (document, text)
            text += line[found.end() :] + "\n"
        elif len(fields) >= 6:
            key = "|".join(sorted(set(re.split(r"[|+]", re.sub(r"\s|\b(?:MESH|OMIM):", "", fields[5])))))
            offset = int(fields[1]) if re.fullmatch(r"\d{1,9}", fields[1]) else 0
            yield Item(number, document, fields[3], (key,), fields[4], text, offset)
        elif line.strip() and (len(fields) < 4 or fields[1].isdecimal()):  # a relation has no offsets
            raise InputError(f"{path}, line {number}: it has {len(fields)} fields. A mention has 6, the id last.")


def _target_beside(path: Path) -> Path:
    suffix = plain_suffix(path)
    for other in _TARGET_SUFFIXES.get(suffix, ()):
        if (target := path.with_name(other.join(path.name.rsplit(suffix, 1)))).exists():
            return target
    raise SettingError(f"found no file of targets beside {path}. Name it with --target.")


def _parallel(path: Path, target: Path, encoding: str | None) -> Iterator[Item]:
    sources, targets = list(read_lines(path, encoding)), list(read_lines(target, encoding))
    if len(sources) != len(targets):
        raise InputError(
            f"{path} has {len(sources):,} lines and {target} has {len(targets):,}. Make them match line for line."
        )
    for number, (source, answer) in enumerate(zip(sources, targets, strict=True), 1):
        if source.strip() or answer.strip():
            yield Item(number, number, source, (answer,))

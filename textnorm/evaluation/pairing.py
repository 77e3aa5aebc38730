"""Pairs each reference transcript with its hypothesis, by id or by position."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from textnorm.core.errors import InputError, SettingError, unknown
from textnorm.evaluation.transcripts import (
    HYPOTHESIS_KEYS,
    REFERENCE_KEYS,
    Manifest,
    TranscriptFile,
    Utterance,
    formats_of,
)
from textnorm.io.lines import STANDARD_STREAM

_MISSING = ("stop", "empty", "skip")
_NAME_KEYS = "Name the keys with --keys REFERENCE,HYPOTHESIS."


class Transcripts(NamedTuple):
    """One side of a test set."""

    name: str
    format: str
    utterances: list[Utterance]


class PairedTranscripts(NamedTuple):
    references: Transcripts
    hypotheses: Transcripts
    pairs: list[tuple[Utterance, str]]
    missing: int = 0  # references with no hypothesis
    extra: int = 0  # hypotheses with no reference


def read_paired(
    reference: Path,
    hypothesis: Path | None,
    *,
    formats: Sequence[str] = (),
    keys: Sequence[str] = (),
    id_key: str | None = None,
    missing: str = "stop",
    encoding: str | None = None,
) -> PairedTranscripts:
    """With no `hypothesis`, `reference` is a manifest that holds both sides."""
    if missing not in _MISSING:
        raise unknown("value", missing, _MISSING, "for --missing")
    if keys and len(keys) != 2:
        raise SettingError("--keys takes the reference's key and the hypothesis's, as in --keys text,pred_text.")
    if reference == hypothesis == STANDARD_STREAM:
        raise SettingError("standard input can hold only one side. Name a file for the other.")
    files = [TranscriptFile(path, encoding) for path in (reference, hypothesis) if path is not None]
    if not files[0].filled:
        raise InputError(f"{files[0].name} holds no transcripts. Check the path.")
    references, hypotheses = _sides(files, formats_of(files, formats), keys, id_key)
    has_ids = all(each.id for side in (references, hypotheses) for each in side.utterances)
    if hypothesis is not None and has_ids and references.utterances[0].id:
        return _by_id(references, hypotheses, missing)
    return _by_position(references, hypotheses)


def _sides(
    files: Sequence[TranscriptFile], formats: Sequence[str], keys: Sequence[str], id_key: str | None
) -> list[Transcripts]:
    manifests = {file: Manifest(file) for file, format in zip(files, formats, strict=True) if format == "manifest"}
    if not manifests and len(files) == 1:
        raise SettingError(f"{files[0].name} is no manifest, so it holds one side only. Name the hypotheses after it.")
    if not manifests and (keys or id_key):
        raise SettingError("--keys and --id-key are for manifests, and neither file is one. Leave them out.")
    wanted: list[tuple[str, ...]] = [(key,) for key in keys]
    # In a file of its own, a hypothesis may have a reference's key.
    wanted = wanted or [REFERENCE_KEYS, HYPOTHESIS_KEYS + REFERENCE_KEYS * (len(files) > 1)]
    shared = [key for each in manifests.values() for key in each.id_keys]
    shared = [key for key in shared if all(key in each.id_keys for each in manifests.values())]
    sides = []
    for place, names in zip((0, -1), wanted, strict=True):
        file, format = files[place], formats[place]
        if manifest := manifests.get(file):
            key = manifest.text_key(names, _NAME_KEYS)
            own_id_key = None if id_key == "none" else id_key or next(iter(shared + manifest.id_keys), None)
            sides.append(Transcripts(file.name, f"manifest ({key})", list(manifest.utterances(key, own_id_key))))
        else:
            sides.append(Transcripts(file.name, format, file.utterances(format)))
    return sides


def _by_position(references: Transcripts, hypotheses: Transcripts) -> PairedTranscripts:
    """An empty line is an empty transcript, except at the end of the longer file."""
    size = min(len(references.utterances), len(hypotheses.utterances))
    for side in references, hypotheses:
        if any(each.text.strip() or side.format != "lines" for each in side.utterances[size:]):
            raise InputError(
                f"{references.name} has {len(references.utterances):,} transcripts and {hypotheses.name} has "
                f"{len(hypotheses.utterances):,}. Make them match line for line, with an empty line where nothing "
                "was said, or give both files ids."
            )
    pairs = [
        (reference, hypothesis.text)
        for reference, hypothesis in zip(references.utterances, hypotheses.utterances, strict=False)
        if reference.id or reference.text.strip() or hypothesis.text.strip()
    ]
    return PairedTranscripts(references, hypotheses, pairs)


def _by_id(references: Transcripts, hypotheses: Transcripts, missing: str) -> PairedTranscripts:
    said, heard = _indexed(references), _indexed(hypotheses)
    absent = [each for each in references.utterances if each.id not in heard]
    extra = [each for each in hypotheses.utterances if each.id not in said]
    if len(absent) == len(said):
        found = f"has {extra[0].id!r}" if extra else "is empty"
        raise InputError(
            f"the files share no id: {references.name} has {absent[0].id!r}, and {hypotheses.name} {found}. "
            "Check the files and --format. To pair manifests by position, pass --id-key none."
        )
    for lone, side, other, remedy in (
        (absent, references, hypotheses, "Pass --missing empty to count the words as deleted, or --missing skip"),
        (extra, hypotheses, references, "Pass --missing skip"),
    ):
        if lone and missing == "stop":
            more = f", nor are {len(lone) - 1:,} more" if len(lone) > 1 else ""
            raise InputError(
                f"{side.name}, line {lone[0].line}: the id {lone[0].id!r} is not in {other.name}{more}. "
                f"{remedy} to score only the ids in both files."
            )
    pairs = [
        (each, heard[each.id].text if each.id in heard else "")
        for each in references.utterances
        if each.id in heard or missing == "empty"
    ]
    return PairedTranscripts(references, hypotheses, pairs, len(absent), len(extra))


def _indexed(side: Transcripts) -> dict[str, Utterance]:
    found: dict[str, Utterance] = {}
    for each in side.utterances:
        if (first := found.setdefault(each.id, each)) is not each:
            raise InputError(
                f"{side.name}, line {each.line}: the id {each.id!r} is also on line {first.line}. "
                "Give each transcript its own id."
            )
    return found

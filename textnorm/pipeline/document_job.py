"""The job for files of which some are documents. The others go line for line."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from textnorm.core.errors import InputError
from textnorm.core.stage import TextStage
from textnorm.core.summary import Summary
from textnorm.documents.reader import MarkupError
from textnorm.documents.stage import DocumentStage
from textnorm.io.documents import DocumentFile
from textnorm.io.encodings import legacy_hint
from textnorm.io.json_output import json_text
from textnorm.io.lines import STANDARD_STREAM
from textnorm.io.paths import markup_of
from textnorm.pipeline.files import Advance
from textnorm.pipeline.text_job import TextJob


class DocumentJob(TextJob):
    """`documents` has a stage for each format. Unless `markup` names one for all files, their names do."""

    def __init__(
        self,
        plain: TextStage,
        documents: Mapping[str, DocumentStage],
        markup: str | None,
        encoding: str | None,
        *,
        as_json: bool,
    ) -> None:
        super().__init__(plain, encoding, as_json=as_json)
        self._documents, self._markup = dict(documents), markup

    def fingerprint(self) -> str:
        """It does not depend on which formats a folder holds today."""
        stage = next(iter(self._documents.values()))
        chosen = {name: stage.settings.get(name) for name in ("strip_markup", "options")}
        return f"{super().fingerprint()} {self._markup} {json_text(chosen)}"

    def write(self, sources: list[Path], target: Path, output: BinaryIO, threads: int, advance: Advance) -> Summary:
        total = Summary()
        for number, source in enumerate(sources):
            if number and not self._as_json:
                output.write(b"\n")
            stage = self._documents.get(self._markup or markup_of(source) or "")
            if stage and source == target == STANDARD_STREAM and stage.markup == "markdown" and not self._as_json:
                self._write_live(stage, output)
            elif stage:
                total += self._write_document(stage, source, output, advance, is_alone=len(sources) == 1)
            else:
                total += super().write([source], target, output, threads, advance)
        return total

    def _write_live(self, stage: DocumentStage, output: BinaryIO) -> None:
        """In a pipe, text goes on as soon as it is final."""
        file, stream = DocumentFile(STANDARD_STREAM, stage.markup, self._encoding, legacy_hint("")), stage.stream()
        encoded = str.encode if stage.settings.get("strip_markup") else file.encoded
        for _, text in file.pieces():
            output.write(encoded(stream.feed(text)))
            output.flush()
        output.write(encoded(stream.flush()))

    def _write_document(
        self, stage: DocumentStage, source: Path, output: BinaryIO, advance: Advance, is_alone: bool
    ) -> Summary:
        """A document counts as one row. Plain text, and documents that are joined, are written in UTF-8."""
        file = DocumentFile(source, stage.markup, self._encoding, legacy_hint(stage.legacy_encoding))
        encoded = file.encoded if is_alone and not stage.settings.get("strip_markup") else str.encode
        try:
            if self._as_json:
                (record,) = stage.records(["".join(text for _, text in file.pieces())])
                output.write(f"{json_text(record)}\n".encode())
                edits = Counter(edit["kind"] for edit in record["edits"])
            else:
                stream = stage.bulk_stream()
                for size, text in file.pieces():
                    output.write(encoded(stream.feed(text)))
                    advance(size)
                output.write(encoded(stream.flush()))
                edits = stream.counts
        except MarkupError as error:
            raise InputError(f"{file.name}, {error}") from None
        return Summary(rows=1, changed=int(bool(edits)), edits=edits)

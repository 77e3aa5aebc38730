"""A file that must be read out of order."""

import tempfile
from contextlib import ExitStack
from pathlib import Path

from textnorm.core.errors import InputError
from textnorm.io.lines import GZIP_SIGNATURE, STANDARD_STREAM, display_name, open_input, raw_chunks


def seekable_copy(path: Path, resources: ExitStack) -> Path:
    """The file itself, or an unpacked temporary copy of a gzip file or a pipe."""
    if path != STANDARD_STREAM and not path.is_fifo():
        with open_input(path) as stream:
            if not stream.read(2).startswith(GZIP_SIGNATURE):
                return path
    copy = Path(resources.enter_context(tempfile.TemporaryDirectory())) / "table"
    try:
        with copy.open("wb") as out:
            out.writelines(raw_chunks(path))
    except OSError as error:
        raise InputError(
            f"cannot unpack {display_name(path)}: {error}. Check the file, and the space in TMPDIR."
        ) from None
    return copy

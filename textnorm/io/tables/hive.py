"""The keys that a partitioned dataset keeps in the names of its folders, as in `site=north/part-0.parquet`."""

from pathlib import Path
from urllib.parse import unquote

_NULL = "__HIVE_DEFAULT_PARTITION__"


def partition_keys(path: Path) -> dict[str, str | None]:
    pairs = (map(unquote, part.split("=", 1)) for part in path.absolute().parent.parts if "=" in part[1:])
    return {key: None if value == _NULL else value for key, value in pairs}

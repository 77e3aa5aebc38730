"""python -m fuzz TARGET FOLDER [libFuzzer's flags]"""

import sys
from importlib import import_module
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["textnorm", "tomllib"]):
    from fuzz.seeds import seeds
    from fuzz.targets import TARGETS

    # The package imports these only on first use, which would be too late to guide the fuzzer.
    for name in "choice", "markdown_stream", "say_as", "ssml", "stage", "subtitles", "wrapped":
        import_module(f"textnorm.documents.{name}")

if len(sys.argv) < 3 or sys.argv[1] not in TARGETS:
    sys.exit(f"{__doc__}, with one of: {', '.join(TARGETS)}")
target, folder = sys.argv[1], Path(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)
for number, seed in enumerate(seeds(target)):
    (folder / f"seed-{number}").write_bytes(seed)
atheris.Setup([sys.argv[0], f"-artifact_prefix={folder}-", "-timeout=20", *sys.argv[2:]], TARGETS[target])
atheris.Fuzz()

"""Searches an old German text in modern spelling, and shows each hit as it was written.

python examples/search_old_text.py examples/de-old.txt Teil
"""

import re
import sys
from pathlib import Path

import textnorm

path, word = sys.argv[1:]
modernize = textnorm.load("de", "historical")
for number, line in enumerate(Path(path).read_text(encoding="utf-8").splitlines(), 1):
    analysis = modernize.analyze(line)
    for hit in re.finditer(rf"\b{re.escape(word)}\b", analysis.text, re.IGNORECASE):
        start, end = analysis.to_source(*hit.span())
        print(f"{number}: {line[:start]}[{line[start:end]}]{line[end:]}")

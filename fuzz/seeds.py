"""Inputs for each fuzzer to start from."""

from importlib import import_module

from fuzz.targets import MARKUPS, SAMPLES, split_header

_CORPORA = [
    "class\twritten\tspoken\na\t1\tone\n", 'mention,id\n"a, b",1\n', "A\t1\tone\n<eos>\t<eos>\n", "~1\none\n2~two\n",
    '{"text": "1", "gt_normalized": "one", "id": [1]}\n', "u\tyou\nr\t\n\n", "written\tphrase\n1\tone\n",
    "1|t|a\n1|a|b\n1\t0\t1\ta\tX\tD1|D2\n", '[Term]\nid: 1\nname: a ! b\nsynonym: "c\\"" EXACT []\n',
]  # fmt: skip
_STEPS = [
    'columns = ["text"]\ninto = "y"\nlang = "lt"\nskip = "date"\nlexicon.a = "b"\noptions = {ordinals = "pronominal"}',
    'columns = "text"\ntask = "clean"\nclasses = "unicode"',
    'stage = "minmax"\ncolumns = ["x"]\nby = "t"\nrange = [0, 2]\nclip = true\nunseen = "error"\ndecimal = ","',
    'stage = "quantile"\ncolumns = ["x"]\npoints = 10\nexact = 100\noutput = "normal"',
    'stage = "rolling"\ncolumns = ["x"]\nwindow = "1d"\ntime = "t"\ntime_format = "%Y-%m-%d"\nsort = true',
    'stage = "whiten"\ncolumns = ["v"]\nweights = "x"\nmethod = "pca"\ncomponents = 1\nfloor = 0.1',
    'stage = "tokon"\ncolumns = ["x"]\nlevels = 10\nspread = 2.5\nstatistics = "a"',
    'stage = "instance_norm"\ncolumns = ["v"]\nfraction = 0.5\nkeep_statistics = true',
    'stage = "link"\ncolumns = ["text"]\nvocabulary = "pipeline.toml"\ncontext = "t"\noptions = {top_k = 1}',
]


def seeds(target: str) -> list[bytes]:
    if target == "decoder":
        rows = (
            row
            for path in sorted(SAMPLES.parents[1].glob("grammars/*/examples/*/*.tsv"))
            for row in path.read_bytes().split(b"\n")[1:4]
        )
        return [bytes([number % 28]) + row for number, row in enumerate(rows)]
    if target == "table":
        old, new = ((SAMPLES / name).read_bytes() for name in ("counting.v1.tnfst", "clauses.v2.tnfst"))
        return [b"\0" + old[44:], b"\xff" + split_header(new)[0], b"\1\1\0\0\1\n12 m.", b"\2\60\0\0\1\n2#"]
    if target == "document":
        document = import_module("tests.documents").document
        formats = (MARKUPS[number % 8].replace("none", "wrapped") for number in range(512))
        return [
            bytes([number % 64, number % 7]) + document(each, number).encode() for number, each in enumerate(formats)
        ]
    if target == "corpus":
        return [bytes([name, format]) + text.encode() for text in _CORPORA for name in range(6) for format in range(11)]
    return [f"format = 1\n[[step]]\n{step}\n".encode() for step in _STEPS]

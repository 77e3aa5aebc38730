"""Each task by the command, on some text and on ten times as much: time and peak memory should grow no faster."""

import random
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measuring import TEXTNORM, corpora_parser, describe_machine, run

# Each task's flags, its language of news, and its count of lines
_TASKS = {
    "spoken": ("-l lt", "lt", 100_000),
    "written": ("-l en -t written", "en", 50_000),
    "clean": ("-t clean", "hi", 50_000),
    "script": ("-l hi -t script", "hi", 50_000),
    "homophones": ("-l am -t homophones", "am", 50_000),
    "scoring": ("-l en -t scoring", "en", 20_000),
    "variants": ("-t variants", "en", 100_000),
    "lexical": ("-l en -t lexical", "en", 100_000),
    "historical": ("-l lt -t historical", "lt", 5000),
    "orthography": ("-l ckb -t orthography", "ckb", 50),
    "ByT5": ("--model de-historical", "en", 200),
    "terms": ("-t terms --vocabulary {esco}", "en", 2000),
    "terms in text": ("-t terms --vocabulary {esco} --option mode=text", "en", 2000),
}
_STEPS = {"quantile": 'by = "key"', "rolling": 'by = "key"\nwindow = 100'}
_ROWS = 500_000


def main() -> None:
    corpora, rng = corpora_parser(__doc__).parse_args().corpora, random.Random(0)
    print(describe_machine())
    with tempfile.TemporaryDirectory() as scratch:
        text, data, toml, out = (Path(scratch) / name for name in ("a.txt", "a.parquet", "p.toml", "out"))
        for name, (flags, lang, lines) in _TASKS.items():
            words, runs = (corpora / f"text/ntrex/{lang}.txt").read_text(encoding="utf-8").split(), []
            arguments = [
                each.format(esco=corpora / "terms/jobbert-esco/esco_occupations_en.tsv.gz") for each in flags.split()
            ]
            for count in lines, 10 * lines:
                starts = (rng.randrange(len(words)) for _ in range(count))
                text.write_text(
                    "".join(" ".join(words[start : start + 20]) + "\n" for start in starts), encoding="utf-8"
                )
                runs.append(run([*TEXTNORM, "normalize", text, *arguments]))
            print(
                f"{name}, {lines:,} lines: "
                + "; ".join(f"{each.seconds:.1f} s, {each.peak_megabytes:.0f} MB" for each in runs),
                flush=True,
            )
        for name, keys in _STEPS.items():
            toml.write_text(f'[[step]]\nstage = "{name}"\ncolumns = ["x"]\n{keys}\n')
            figures = []
            for count in _ROWS, 10 * _ROWS:
                pl.DataFrame(
                    {"key": np.arange(count) % 10, "x": np.random.default_rng(0).normal(size=count)}
                ).write_parquet(data)
                runs = [run([*TEXTNORM, "fit", toml, data, "-o", out]), run([*TEXTNORM, "run", out, data])]
                figures.append(
                    f"{sum(each.seconds for each in runs):.1f} s, {max(each.peak_megabytes for each in runs):.0f} MB"
                )
            print(f"{name}, {_ROWS:,} rows: {'; '.join(figures)}", flush=True)


if __name__ == "__main__":
    main()

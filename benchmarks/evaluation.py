"""Time and memory of `textnorm evaluate` on a hundred thousand and a million word pairs."""

import random
import tempfile
from pathlib import Path

from benchmarks.measuring import TEXTNORM, corpora_parser, describe_machine, run


def main() -> None:
    folder = corpora_parser(__doc__).parse_args().corpora / "historical" / "is"
    train = folder / "icelandic-icepahc.train.txt"
    pairs = (folder / "icelandic-icepahc.dev.txt").read_bytes().splitlines(keepends=True)
    print(describe_machine())
    with tempfile.TemporaryDirectory() as name:
        for count in (100_000, 1_000_000):
            (corpus := Path(name) / "pairs.txt").write_bytes(b"".join(random.Random(0).choices(pairs, k=count)))
            done = run([*TEXTNORM, "evaluate", corpus, "--lookup", "--train", train])
            print(f"{count:,} pairs: {done.seconds:.1f} s, {done.peak_megabytes:.0f} MB")


if __name__ == "__main__":
    main()

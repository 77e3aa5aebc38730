"""The main job and a full compile, beside another checkout of textnorm, in one run."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.main_job import write_news
from benchmarks.measuring import MEGABYTE, Run, corpora_parser, describe_machine, fastest, run

HERE = Path(__file__).parent.parent


def run_in(checkout: Path, *arguments: str | Path, cores: int) -> Run:
    return run(["env", f"PYTHONPATH={checkout}", sys.executable, "-P", "-m", "textnorm", *arguments], cores=cores)


def main() -> None:
    parser = corpora_parser(__doc__)
    parser.add_argument("other", type=Path, help="a checkout whose extensions are built in place")
    parser.add_argument("--compile", action="store_true", help="also compile every grammar, which takes minutes")
    given = parser.parse_args()
    checkouts = given.other.resolve(), HERE
    print(describe_machine())
    with tempfile.TemporaryDirectory() as folder:
        news = Path(folder) / "news.txt"
        write_news(news, (given.corpora / "text/ntrex/lt.txt").read_text("utf-8").splitlines(), 300 * MEGABYTE)
        for cores in 1, 2:
            jobs = (partial(run_in, each, "normalize", "--lang", "lt", news, cores=cores) for each in checkouts)
            other, this = (each.seconds for each in fastest(*jobs, rounds=9))
            print(f"news, cores {cores}: {this:.2f} s against {other:.2f} s, so {other / this:.0%} of its speed")
        if given.compile:
            other, this = (
                run_in(each, "compile", each / "grammars", "-o", folder, "--force", cores=2).seconds
                for each in checkouts
            )
            print(f"compiling on two cores: {this:.0f} s against {other:.0f} s, so {this / other:.0%} of its time")


if __name__ == "__main__":
    main()

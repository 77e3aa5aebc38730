"""The working tree beside a release, which is built from its commit. The command runs on one core, in CPU time."""

import compileall
import gzip
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import textnorm
from benchmarks.english import dense_lines
from benchmarks.main_job import write_news
from benchmarks.measuring import MEGABYTE, Run, corpora_parser, describe_machine, fastest, run

HERE = Path(__file__).parent.parent
# Each job's language and task, and its megabytes
_JOBS = {
    "English news": ("en", "spoken", 200),
    "English dense with digits": ("en", "spoken", 20),
    "Lithuanian news": ("lt", "spoken", 150),
    "English `written`": ("en", "written", 50),
    "Lithuanian `written`": ("lt", "written", 50),
    "English `scoring`": ("en", "scoring", 20),
    "Lithuanian `scoring`": ("lt", "scoring", 20),
    "Hindi `script`": ("hi", "script", 200),
    "Bangla `script`": ("bn", "script", 200),
    "start-up, for one line": ("lt", "spoken", 0),
    "Lithuanian statutes, not repeated": ("lt", "spoken", 88),
}


def build(commit: str, folder: Path) -> None:
    subprocess.run(
        [
            sys.executable,
            "-m",
            "pip",
            "install",
            "-q",
            "--no-deps",
            "--target",
            folder,
            f"git+{HERE.as_uri()}@{commit}",
        ],
        check=True,
    )


def write_input(path: Path, name: str, corpora: Path) -> None:
    lang, task, size = _JOBS[name]
    if "statutes" in name:
        path.write_bytes(
            b"".join(gzip.decompress(each.read_bytes()) for each in sorted(corpora.glob("text/lt/laws-*")))
        )
        return
    lines = (corpora / f"text/ntrex/{lang}.txt").read_text("utf-8").splitlines()
    if not size or "dense" in name:
        path.write_text("\n".join(dense_lines(size * 13_000) or lines[:1]) + "\n", "utf-8")
        return
    write_news(path, lines, size * MEGABYTE)
    if task == "written":
        path.write_bytes(textnorm.load(lang).normalize_lines(path.read_bytes())[0])


def run_in(folder: Path, *arguments: str | Path) -> Run:
    done = run(["env", f"PYTHONPATH={folder}", sys.executable, "-P", "-m", "textnorm", *arguments], cores=1)
    return done._replace(seconds=done.cpu_seconds)


def main() -> None:
    parser = corpora_parser(__doc__)
    parser.add_argument("commit", help="the release's commit")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the built release and the inputs for next time")
    parser.add_argument("--rounds", type=int, default=5)
    given = parser.parse_args()
    compileall.compile_dir(HERE / "textnorm", quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        folder = given.keep or Path(scratch)
        if not (release := folder / given.commit).exists():
            build(given.commit, release)
        print(f"{describe_machine()}\n| work | MB | seconds | seconds of {given.commit} | times its speed |")
        for number, (name, (lang, task, size)) in enumerate(_JOBS.items()):
            if not (path := folder / f"{number}.txt").exists():
                write_input(path, name, given.corpora)
            jobs = (
                partial(run_in, each, "normalize", "--lang", lang, "--task", task, path) for each in (release, HERE)
            )
            other, this = (each.seconds for each in fastest(*jobs, rounds=given.rounds * (1 if size else 4)))
            print(f"| {name} | {size or ''} | {this:.2f} | {other:.2f} | {other / this:.2f} |", flush=True)


if __name__ == "__main__":
    main()

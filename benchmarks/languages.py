"""The speed of each language's tasks on the same news, in one run, and the command's start-up."""

from collections.abc import Callable
from functools import partial

import textnorm
from benchmarks.measuring import TEXTNORM, corpora_parser, describe_machine, fastest, run, seconds
from textnorm import catalog

_COPIES, _ROUNDS = 10, 7
_TASKS = ("spoken", "written", "scoring")


def main() -> None:
    folder = corpora_parser(__doc__).parse_args().corpora / "text" / "ntrex"
    spoken = [lang for lang, task in catalog.tables(plugins=False) if task == "spoken"]
    news = {lang: path.read_text("utf-8").splitlines() for lang in spoken if (path := folder / f"{lang}.txt").exists()}
    jobs: dict[tuple[str, str], Callable[[], object]] = {}
    for lang, lines in news.items():
        for task in _TASKS:
            texts = textnorm.load(lang).batch(lines) if task == "written" else lines
            jobs[lang, task] = partial(textnorm.load(lang, task).batch, texts * _COPIES, threads=1)
    rounds = [{key: seconds(job) for key, job in jobs.items()} for _ in range(_ROUNDS)]
    rates = {key: _COPIES * len(news[key[0]]) / min(each[key] for each in rounds) / 1000 for key in jobs}
    starts = fastest(*(partial(run, [*TEXTNORM, "normalize", "--lang", lang, "/dev/null"]) for lang in news), rounds=5)
    print(f"{describe_machine()}; thousands of lines a second")
    print("| language | `spoken` | share of Lithuanian's | `written` | `scoring` | start-up |")
    for lang, start in zip(news, starts, strict=True):
        first, *others = (f"{rates[lang, task]:.0f}" for task in _TASKS)
        share = rates[lang, "spoken"] / rates["lt", "spoken"]
        print(f"| `{lang}` | {first} | {share:.0%} | {' | '.join(others)} | {start.seconds:.2f} s |")


if __name__ == "__main__":
    main()

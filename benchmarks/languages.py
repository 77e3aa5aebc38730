"""The megabytes a second of each language's tasks on the same news, in one run, and the command's start-up."""

from collections.abc import Callable
from functools import partial

from text_to_num import alpha2digit

import textnorm
from benchmarks.measuring import MEGABYTE, TEXTNORM, corpora_parser, describe_machine, fastest, run, seconds
from textnorm import catalog

_COPIES, _ROUNDS = 5, 5
_TEXT2NUM = ("de", "en", "es", "fr", "it", "pt")
_TASKS = ("spoken", "written", "scoring")


def _by_text2num(lines: list[str], lang: str) -> list[str]:
    return [alpha2digit(line, lang) for line in lines]


def main() -> None:
    folder = corpora_parser(__doc__).parse_args().corpora / "text" / "ntrex"
    spoken = [lang for lang, task in catalog.tables(plugins=False) if task == "spoken"]
    news = {lang: path.read_text("utf-8").splitlines() for lang in spoken if (path := folder / f"{lang}.txt").exists()}
    jobs: dict[tuple[str, str], Callable[[], object]] = {}
    sizes = {}
    for lang, lines in news.items():
        said = textnorm.load(lang).batch(lines)
        for task, texts in zip(_TASKS, (lines, said, lines), strict=True):
            jobs[lang, task] = partial(textnorm.load(lang, task).batch, texts * _COPIES, threads=1)
            sizes[lang, task] = _COPIES * len("".join(texts).encode()) / MEGABYTE
        if lang in _TEXT2NUM:
            jobs[lang, "text2num"] = partial(_by_text2num, said, lang)
    rounds = [{key: seconds(job) for key, job in jobs.items()} for _ in range(_ROUNDS)]
    best = {key: min(each[key] for each in rounds) for key in jobs}
    starts = fastest(*(partial(run, [*TEXTNORM, "normalize", "--lang", lang, "/dev/null"]) for lang in news), rounds=3)
    print(
        f"{describe_machine()}\n| language | `spoken` | `written` | `scoring` | `written`, times text2num | start-up |"
    )
    for lang, start in zip(news, starts, strict=True):
        rates = " | ".join(f"{sizes[lang, task] / best[lang, task]:.0f}" for task in _TASKS)
        peer = f"{_COPIES * best[lang, 'text2num'] / best[lang, 'written']:.0f}" if lang in _TEXT2NUM else ""
        print(f"| {lang} | {rates} | {peer} | {start.seconds:.2f} s |")


if __name__ == "__main__":
    main()

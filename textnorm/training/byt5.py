"""The methods byt5 and hybrid: from a corpus to the examples of a framing, and from a network to a model."""

import io
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from rapidfuzz.distance import Indel

from textnorm.api import load
from textnorm.core.edits import Analysis
from textnorm.core.errors import InputError, SettingError
from textnorm.tasks.learned.byt5.coding import END, PAD, UNKNOWN, Bytes, Ids, Subwords
from textnorm.tasks.learned.byt5.framings import span_ids, word_ids
from textnorm.tasks.learned.byt5.loading import LENGTHS, SUBFOLDER, SUBWORDS_FILE
from textnorm.tasks.learned.byt5.network import Network, load_checkpoint
from textnorm.tasks.learned.folder import GOOD_WORDS
from textnorm.tasks.learned.memory import Sentence
from textnorm.tasks.learned.readings import plain_reading
from textnorm.tasks.learned.stage import SPELLING_TASKS, chunks
from textnorm.tasks.learned.words import LONGEST_WORD
from textnorm.training import fitting, orthography
from textnorm.training.calibrating import caution
from textnorm.training.examples import good_words, held_out, in_sentences, modern_words, sentences_of
from textnorm.training.fitting import Data, Example
from textnorm.training.job import Job, Trained
from textnorm.training.synthetic import EstimatedNoise, synthetic_pairs
from textnorm.training.tuning import best_blend, best_bonus, best_doubt
from textnorm.training.wfst import Learner

_OWN_LENGTHS = LENGTHS | {"context": 64, "sentence": 160}  # what a small network can learn
_DEV_PARTS, _MOST_DEV = 20, 3000
_MOST_SYNTHETIC = 500_000
_TAUGHT_PARTS, _LEAST_TAUGHT = 10, 10_000


def train(job: Job) -> Trained:
    framing = job.framing or ("span" if job.task == "spoken" else "sentence" if job.mappings else "word")
    if (framing == "span") != (job.task == "spoken") or (job.method == "hybrid" and framing != "word"):
        raise SettingError(f"the framing {framing} does not fit this task and method. Leave out --framing.")
    if job.base and job.subwords:
        raise SettingError("a base model has its own vocabulary. Leave out --subwords or --base.")
    length = (LENGTHS if job.base else _OWN_LENGTHS)[framing]
    base = load_checkpoint(job.base) if job.base else None
    sentences, dev = _read(job, framing)
    coding = _subwords(sentences, job.subwords) if job.subwords else Bytes()
    words = modern_words(job) if job.pretrain or job.task in SPELLING_TASKS else {}
    learner = Learner(sentences, words, job.learns_case, job.method == "hybrid" and in_sentences(sentences))
    parts = _synthetic(learner, job, framing), sentences, dev
    data = Data(*(list(_examples(part, coding, framing, length, job)) for part in parts))
    if not data.train or not data.dev:
        raise InputError(f"{job.corpus} has too few examples for a network. Give more, or use --method wfst.")
    model, steps = fitting.fit(job, data._replace(dev=data.dev[:: len(data.dev) // _MOST_DEV + 1]), base, coding.size)
    checkpoint = fitting.checkpoint_files(model)
    files: dict[str, Any] = {f"{SUBFOLDER}/{name}": each for name, each in checkpoint.items()}
    files |= {SUBWORDS_FILE: coding.model} if isinstance(coding, Subwords) else {}
    about: dict[str, Any] = {"framing": framing, "length": length, "learns_case": job.learns_case, "steps": steps}
    network = Network(model, coding)
    if framing == "span":
        about["doubt"] = best_doubt(network, length, list(map(_joined, dev)), job)
    elif job.method == "hybrid":
        blend, trials = best_blend(learner.model(job.seed, job.progress)[0], network, dev)
        # The part that was held out to find the blend is worth learning from too.
        ranked, _ = Learner([*sentences, *dev], words, job.learns_case, learner.in_context).model(
            job.seed, job.progress
        )
        about |= blend | {"in_context": learner.in_context} | caution(job, sentences, trials)
        files |= ranked.tables()
    elif job.task in SPELLING_TASKS and framing != "sentence":
        files[GOOD_WORDS] = listed = good_words(sentences, words, in_context=framing == "context")
        about["bonus"], trials = best_bonus(network, length, listed, dev, job)
        about |= caution(job, sentences, trials)
    return Trained(about, files)


def _read(job: Job, framing: str) -> tuple[list[Sentence], list[Sentence]]:
    """Train, and a part of it to stop and tune by. Dev stays unseen, so that its scores can be believed."""
    if job.mappings:
        lines = orthography.clean_lines(job.corpus, job)
        pieces = [piece for line in lines for _, piece in chunks(line, _OWN_LENGTHS["sentence"])]
        cut = len(pieces) // _DEV_PARTS
        first, second = (
            [[pair] for pair in orthography.noisy_pairs(part, job)] for part in (pieces[cut:], pieces[:cut])
        )
        return list(first), list(second)
    corpus = job.read(job.corpus)
    if framing in ("span", "sentence") and corpus.level == "sentences":
        sentences: list[Sentence] = [[(item.source, item.references[0])] for item in corpus.items]
    else:
        sentences = sentences_of(corpus, learns_case=job.learns_case or framing == "sentence")
    return held_out(sentences, _DEV_PARTS // 2, _DEV_PARTS)


def _joined(sentence: Sentence) -> tuple[str, str]:
    return " ".join(source for source, _ in sentence), " ".join(target for _, target in sentence if target)


def _examples(sentences: Sequence[Sentence], coding: Bytes, framing: str, length: int, job: Job) -> Iterator[Example]:
    if framing == "span":
        grammar = load(job.lang, job.task)
        for source, target in map(_joined, sentences):
            for start, end, reading in _readings(grammar.analyze(source), target):
                yield span_ids(coding, source, start, end, length), coding.encode(reading)
    elif framing == "sentence":
        size = max(length // 12, 1)
        pieces = (_joined(each[start : start + size]) for each in sentences for start in range(0, len(each), size))
        yield from ((coding.encode(old), coding.encode(new)) for old, new in pieces if len(old) <= 4 * length)
    else:
        targets: dict[Ids, list[Ids]] = defaultdict(list)
        for each in sentences:
            sources = [source for source, _ in each]
            for index, (source, target) in enumerate(each):
                if max(len(source), len(target)) <= LONGEST_WORD and any(map(str.isalpha, source)):
                    targets[word_ids(coding, sources, index, length)].append(coding.encode(target))
        # A common word is repeated a little, with its answers in their true shares.
        for ids, own in targets.items():
            ranked = [target for target, count in Counter(own).most_common() for _ in range(count)]
            copies = len(own).bit_length() if len(set(own)) == 1 else min(len(own), 2 * len(own).bit_length())
            yield from ((ids, ranked[(2 * n + 1) * len(own) // (2 * copies)]) for n in range(copies))


def _readings(analysis: Analysis, target: str) -> Iterator[tuple[int, int, str]]:
    """What the target says for each edit, where the words on both sides of it show that."""
    words, owners, copied = ["<"], [-1], 0
    for number, edit in enumerate(analysis.edits):
        for text, owner in (analysis.text[copied : edit.output_start], -1), (edit.replacement, number):
            words += plain_reading(text).split()
            owners += [owner] * (len(words) - len(owners))
        copied = edit.output_end
    words += [*plain_reading(analysis.text[copied:]).split(), ">"]
    said = ["<", *plain_reading(target).split(), ">"]
    blocks = Indel.opcodes(words, said).as_matching_blocks()
    matched = {block.a + n: block.b + n for block in blocks for n in range(block.size)}
    for number, edit in enumerate(analysis.edits):
        own = [index for index, owner in enumerate(owners) if owner == number]
        if own and own[0] - 1 in matched and own[-1] + 1 in matched:
            reading = " ".join(said[matched[own[0] - 1] + 1 : matched[own[-1] + 1]])
            if reading and len(reading) < 200:
                yield edit.start, edit.end, reading


def _synthetic(learner: Learner, job: Job, framing: str) -> list[Sentence]:
    """Old spelling always gets modern words that stay. For a network on its own, wfst answers some noisy words."""
    if not job.pretrain and (job.task != "historical" or framing == "sentence"):
        return []
    noise = EstimatedNoise(learner.alignments.values()) if job.pretrain else None
    count = min(job.pretrain * 100, _MOST_SYNTHETIC) or len(learner.alignments) // 4
    pairs = list(synthetic_pairs(learner.sentences, learner.words, noise, count, job.seed))
    if job.method == "byt5" and (taught := len(pairs) // _TAUGHT_PARTS) >= _LEAST_TAUGHT:
        teacher, _ = learner.model(job.seed, job.progress)
        job.progress(f"letting wfst answer {taught:,} noisy words")
        pairs[:taught] = [(old, new if old == new else teacher.best(old)) for old, new in pairs[:taught]]
    return [pairs[start : start + 8] for start in range(0, len(pairs), 8)]


def _subwords(sentences: Sequence[Sentence], size: int) -> Subwords:
    """`size` pieces beside the 256 bytes, or as many as the text has."""
    import sentencepiece

    model = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(text for sentence in sentences for pair in sentence for text in pair if text),
            model_writer=model, model_type="bpe", vocab_size=size + 259, hard_vocab_limit=False, byte_fallback=True,
            normalization_rule_name="identity", add_dummy_prefix=False, remove_extra_whitespaces=False,
            pad_id=PAD, eos_id=END, unk_id=UNKNOWN, bos_id=-1, minloglevel=2, num_threads=1,
        )  # fmt: skip
    except (RuntimeError, ValueError):
        raise SettingError(f"the text has more than {size} kinds of character. Raise --subwords.") from None
    return Subwords(model.getvalue())

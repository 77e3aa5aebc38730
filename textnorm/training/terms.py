"""Labelled mentions become synonyms, and train a ranker of the candidates."""

import warnings

import numpy as np
import polars as pl

from textnorm.core.errors import InputError
from textnorm.tasks.learned.ranker import Array, Ranker
from textnorm.terms import abbreviations
from textnorm.terms.linker import Encoding, Linker
from textnorm.terms.reading import read_vocabulary
from textnorm.terms.storage import Index
from textnorm.terms.vocabulary import Vocabulary, as_series, fold, tidy
from textnorm.training.job import Job, Trained

_PARTS = 5
_LEAST_EXAMPLES, _MOST_STUDIED = 200, 4000  # in all, and of each part


def train(job: Job) -> Trained:
    listed = Vocabulary(read_vocabulary(job.vocabulary), str(job.vocabulary)) if job.vocabulary else None
    mentions = _labelled(job, listed)
    job.progress("indexing")
    index = Index.of(_joined(listed, mentions), {"encoder": job.encoder, "cross_encoder": job.cross_encoder})
    # Each part is ranked by an index of the others, so that the ranker meets mentions that it has not seen.
    texts = mentions["text"].rle_id().to_numpy()
    parts = np.random.default_rng(job.seed).integers(_PARTS, size=texts[-1] + 1)[texts]
    groups: list[Array] = []
    right: list[Array] = []
    for part in range(_PARTS):
        job.progress(f"proposing entries, part {part + 1} of {_PARTS}")
        if (parts == part).any() and (parts != part).any():
            _study(
                index.linker,
                _joined(listed, mentions.filter(parts != part)),
                mentions.filter(parts == part),
                groups,
                right,
            )
    if len(groups) < _LEAST_EXAMPLES:
        job.progress("too few mentions to fit a ranker, so they serve only as synonyms")
        return Trained(*index._replace(cross_encoder="").files())
    index.linker.ranker = Ranker.fit(groups, right, job.seed)
    return Trained(*index.files())


def _labelled(job: Job, listed: Vocabulary | None) -> pl.DataFrame:
    """`text` numbers the texts that the mentions come from. `spelled` has their abbreviations expanded."""
    items = job.read(job.corpus).items
    known = {text: abbreviations.long_forms(text) for text in {item.context for item in items}}
    columns = {
        "id": [item.references[0].strip() for item in items],
        "name": [item.source for item in items],
        "spelled": [abbreviations.expanded(item.source, known[item.context]) for item in items],
    }
    rows = pl.DataFrame({name: as_series(texts) for name, texts in columns.items()})
    rows = rows.with_columns(tidy(pl.col("name", "spelled")), text=pl.Series([item.sentence for item in items]))
    rows = rows.filter(pl.col("id") != "", fold(pl.col("spelled")) != "")
    if listed is not None:
        # An answer may be an entry's name, in place of its id.
        by_name = listed.ids.gather(listed.find(rows["id"], "name"))
        rows = rows.with_columns(id=pl.when(pl.col("id").is_in(listed.ids.implode())).then("id").otherwise(by_name))
        if 0 < (unknown := rows["id"].null_count()) < len(rows):
            warnings.warn(f"{unknown:,} mentions were left out, since the vocabulary lacks their ids", stacklevel=2)
    if (rows := rows.drop_nulls()).is_empty():
        raise InputError(f"no mention in {job.corpus} has an id of the vocabulary. Choose its --columns MENTION,ID.")
    return rows


def _joined(listed: Vocabulary | None, mentions: pl.DataFrame) -> Vocabulary:
    """With no vocabulary, an id's commonest full mention is its preferred name."""
    short = mentions.filter(pl.col("name") != pl.col("spelled"))
    counted = [
        rows.group_by("id", name=name, maintain_order=True)
        .len("uses")
        .sort("uses", descending=True, maintain_order=True)
        for rows, name in ((mentions, "spelled"), (short, "name"))
    ]
    learned = pl.concat(counted).with_columns(pl.col("uses").cast(pl.Int64), listed=False)
    return Vocabulary(learned if listed is None else pl.concat([listed.table(), learned]))


def _study(whole: Linker, vocabulary: Vocabulary, held: pl.DataFrame, groups: list[Array], right: list[Array]) -> None:
    held = held.unique(["id", "spelled"], maintain_order=True).with_columns(folded=fold(pl.col("spelled")))
    held = held.filter(vocabulary.find(held["folded"], "folded").is_null()).head(_MOST_STUDIED)
    if held.is_empty():
        return
    encoding = vectors = None
    if whole.encoding is not None:
        rows = whole.vocabulary.names.with_row_index().select("id", "name", "index")
        own, asked = (
            whole.encoding.vectors[
                each.join(rows, on=["id", "name"], how="left", maintain_order="left")["index"].to_numpy()
            ]
            for each in (vocabulary.names, held.select("id", name="spelled"))
        )
        encoding, vectors = Encoding(whole.encoding.encode, own), asked
    entries, _, evidence = Linker(vocabulary, encoding, whole.cross).propose(held["spelled"], vectors=vectors)
    answers = held["id"].replace_strict(vocabulary.ids, range(len(vocabulary.ids)), default=-2)
    for candidates, own_evidence, answer in zip(entries, evidence, answers, strict=True):
        if answer in candidates:
            groups.append(own_evidence[candidates >= 0])
            right.append((candidates[candidates >= 0] == answer).astype(np.float32))

"""Stored tables keep opening, and damaged ones are refused."""

import contextlib
import hashlib
import json
import random
import struct
import zlib
from array import array

import pytest

import textnorm
from fuzz.targets import split_header
from tests.conftest import ROOT, SAMPLES
from textnorm import catalog
from textnorm.core.errors import TableError
from textnorm.fst.sources import find_sources
from textnorm.fst.table import MAGIC, load_table, pack_table, unpack_table
from textnorm.tasks.learned.folder import model_files

SAMPLE = (SAMPLES / "counting.v1.tnfst").read_bytes()
LINE = "12 a1b 1 place, 1 places '13' dr. 1 m. 2\u00a0m."


@pytest.fixture
def load_bytes(tmp_path):
    def load_bytes(data):
        path = tmp_path / f"{hashlib.sha256(data).hexdigest()}.tnfst"
        path.write_bytes(data)
        return textnorm.load(grammar=path)

    return load_bytes


def test_the_saved_sample_of_format_1_opens_whole():
    path = SAMPLES / "counting.v1.tnfst"
    assert (
        textnorm.normalize(LINE, grammar=path)
        == "Twelve a one b first place, one places '13' doctor one m. two mètres."
    )
    assert (
        textnorm.normalize("a 12 2 m.", grammar=path, options={"style": "dozens"}, skip="measure") == "a a dozen 2 m."
    )
    assert (load_table(path).name, load_table(path).legacy_encoding) == ("Counting", "cp850")


def test_the_saved_sample_of_format_2_opens_whole():
    path = SAMPLES / "edges.v2.tnfst"
    line = "1 g, 1 gạo, 1 g中, ạ1 g, —1 g, 2ạ, 2क, 2—"
    assert textnorm.normalize(line, grammar=path) == "one gram, 1 gạo, one gram 中, ạ1 g, —one gram, two ạ, two क, 2—"
    assert load_table(path).inputs == ("grammar:units.tsv",)


def test_the_saved_sample_with_clauses_opens_whole():
    stage = textnorm.load(grammar=SAMPLES / "clauses.v2.tnfst")
    assert stage.batch(["kon sit 2#, 2#", "sit 2#", "2# mat"]) == ["kon sit dou, dou", "sit do", "doi mat"]


def test_bundled_tables_are_current():
    sources = {source.table_name: source for source in find_sources(ROOT / "grammars")}
    paths = catalog.tables(plugins=False).values()
    assert {path.name: sources[path.name].is_compiled_in(path) for path in paths} == dict.fromkeys(sources, True)


def test_tables_and_bundled_weights_fit_their_budget():
    weights = [model / name for model in catalog.models().values() for name in model_files(model)]
    assert {path.suffix for path in weights} >= {".safetensors", ".parquet"}
    assert sum(path.stat().st_size for path in [*catalog.tables(plugins=False).values(), *weights]) < 24_000_000


def test_a_changed_or_missing_byte_is_refused(load_bytes):
    rng = random.Random(1)
    for position in [*range(50), *rng.sample(range(len(SAMPLE)), 100)]:
        changed = bytearray(SAMPLE)
        changed[position] ^= 1 << rng.randrange(8)
        for data in (bytes(changed), SAMPLE[:position]):
            with pytest.raises(TableError):
                load_bytes(data)


def test_a_later_format_asks_for_an_upgrade(load_bytes):
    with pytest.raises(TableError, match=r"format 99.*Upgrade textnorm"):
        load_bytes(MAGIC + struct.pack("<I", 99) + SAMPLE[12:])


@pytest.mark.parametrize(
    "header",
    [
        b"",
        b"[]",
        b"{}",
        b'{"arrays": [["a", 0, 1, [9]]]}',
        b'{"arrays": [["a", 4, 999999999999, [0]]]}',
        b'{"arrays": []}',
        b"[" * 100_000,
    ],
    ids=len,
)
def test_a_wrong_header_under_a_right_checksum_is_refused(load_bytes, header):
    header = zlib.compress(header)
    body = struct.pack("<I", len(header)) + header
    with pytest.raises(TableError, match="damaged"):
        load_bytes(SAMPLE[:12] + hashlib.sha256(body).digest() + body)


@pytest.mark.parametrize(
    ("sample", "damaged"),
    [("counting.v1.tnfst", ""), ("edges.v2.tnfst", ""), ("clauses.v2.tnfst", ("clauses", "tagger"))],
)
def test_wrong_arrays_under_a_right_checksum_never_crash(load_bytes, sample, damaged):
    header, stored = unpack_table((SAMPLES / sample).read_bytes(), SAMPLES)
    typecodes = {name: {1: "B", 2: "H", 4: "I"}[size] for name, size, *_ in header["arrays"]}
    rng = random.Random(2)
    loaded, line = 0, LINE + " ạ1 gạ—1 g中 Ana kon sit 2#, 2# mat"
    for _ in range(600):
        arrays = {name: array(typecodes[name], data) for name, data in stored.items()}
        values = rng.choice([values for name, values in arrays.items() if values and name.startswith(damaged)])
        for _ in range(rng.randint(1, 3)):
            wrong = rng.choice([0, 1, 2, rng.randrange(300), rng.getrandbits(32), -1])
            values[rng.randrange(len(values))] = wrong % 256**values.itemsize
        if rng.random() < 0.1:
            del values[-3:]
        with contextlib.suppress(TableError):
            stage = load_bytes(pack_table(header, arrays, 1))
            assert stage.analyze(line).text == stage(line)
            loaded += 1
    assert 40 < loaded < 560


def test_a_difference_in_a_field_that_is_not_there_is_damage(tmp_path):
    content = (SAMPLES / "clauses.v2.tnfst").read_bytes()
    described, planes = split_header(content)
    header = json.loads(described)
    header["arrays"][0].append(7)
    packed = zlib.compress(json.dumps(header).encode())
    body = len(packed).to_bytes(4, "little") + packed + planes
    (tmp_path / "table").write_bytes(content[:12] + hashlib.sha256(body).digest() + body)
    with pytest.raises(textnorm.TableError, match="has a wrong field"):
        textnorm.load(grammar=tmp_path / "table")

"""ByT5, on the bundled checkpoints and on ones that train for a few steps."""

import json
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

import textnorm  # noqa: E402
from tests.test_training import made_up_pairs, write_pairs  # noqa: E402
from textnorm import TextnormError, catalog  # noqa: E402
from textnorm.tasks.learned.byt5 import engines  # noqa: E402
from textnorm.tasks.learned.byt5.coding import Bytes  # noqa: E402
from textnorm.tasks.learned.byt5.framings import Sentences, word_ids  # noqa: E402
from textnorm.tasks.learned.byt5.loading import from_checkpoint  # noqa: E402
from textnorm.tasks.learned.byt5.network import Network, load_checkpoint  # noqa: E402

CHECKPOINT = catalog.models()["de-historical"] / "byt5"
WORDS = "vnd ſeyn Kreutter wurtzel iſt auff a 한글 gebraucht nit vmb jhr".lower().split()
DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]


ENGINES = [
    "torch",
    pytest.param("ctranslate2", marks=pytest.mark.skipif(not find_spec("ctranslate2"), reason="missing")),
]


def generated(model, sources, limits):
    ids = engines.padded([(*source, 1) for source in sources], model.device)
    rows = model.generate(input_ids=ids, attention_mask=ids != 0, max_new_tokens=max(limits) + 1)[:, 1:].tolist()
    return [
        Bytes().decode(row[: row.index(1)]) if 1 in row[: limit + 1] else None
        for row, limit in zip(rows, limits, strict=True)
    ]


def untied_network():
    """As the published checkpoints are built, with random weights."""
    torch.manual_seed(0)
    sizes = {"d_model": 32, "d_kv": 8, "num_heads": 3, "d_ff": 48, "num_layers": 2, "vocab_size": 384}
    config = transformers.T5Config(
        **sizes, feed_forward_proj="gated-gelu", tie_word_embeddings=False, decoder_start_token_id=0
    )
    return transformers.T5ForConditionalGeneration(config).eval()


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("device", DEVICES)
def test_the_output_is_that_of_greedy_generate(device, engine):
    model = load_checkpoint(str(CHECKPOINT)).to(device)
    sources = list(map(Bytes().encode, [*WORDS, " ".join(WORDS), "e" * 70]))
    for limits in [len(each) + 20 for each in sources], [3] * len(sources):
        expected = generated(model.to(device), sources, limits)
        found = Network(model, Bytes(), device=device, engine=engine, dtype="float32").generate(sources, limits)
        assert [next(iter(each), None) for each in found] == expected


@pytest.mark.parametrize("engine", ENGINES)
def test_scores_are_those_of_transformers(engine):
    source, target = map(Bytes().encode, ("vnd", "und"))
    for model in untied_network(), load_checkpoint(str(CHECKPOINT)):
        with torch.inference_mode():
            loss = model(input_ids=torch.tensor([[*source, 1]]), labels=torch.tensor([[*target, 1]])).loss
        network, expected = Network(model, Bytes(), device="cpu", engine=engine), 4 * loss.item()
        assert network.costs([source, source * 3], [["und"], ["undund"]])[0][0] == pytest.approx(expected, 1e-3, 1e-4)
    for count in 1, 3:
        assert network.generate([source], [9], count)[0]["und"] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "options", [{}, {"beams": 3}, {"batch_tokens": 10}, {"dtype": "bfloat16"}, {"dtype": "int8"}, {"engine": "torch"}]
)
def test_running_text(options):
    if "int8" in options.values():
        pytest.importorskip("ctranslate2")
    stage = textnorm.load(model="de-historical", options=options)
    assert stage("Vnd auff www.vnd.org, 1.500 @vnd (nit)!") == "Und auf www.vnd.org, 1.500 @vnd (nicht)!"


@pytest.mark.parametrize(
    "error",
    [torch.OutOfMemoryError(), RuntimeError("CUBLAS_STATUS_ALLOC_FAILED"), RuntimeError("can't allocate memory")],
)
def test_repeats_are_computed_once_and_the_batch_is_halved_when_memory_runs_out(monkeypatch, error):
    sizes, real = [], engines.Generating.search

    def search(self, sources, *rest):
        if len(sources) > 3:
            raise error
        sizes.append(len(sources))
        return real(self, sources, *rest)

    def texts(network):
        return [list(each) for each in network.generate(sources, [40] * len(sources))]

    sources, model = list(map(Bytes().encode, WORDS * 5)), load_checkpoint(str(CHECKPOINT))
    expected = texts(Network(model, Bytes(), engine="torch"))
    monkeypatch.setattr(engines.Generating, "search", search)
    network = Network(model, Bytes(), engine="torch")
    assert texts(network) == expected
    assert len(WORDS) <= sum(sizes) < 2 * len(WORDS)
    sizes.clear()
    assert (texts(network), sizes) == (expected, [])
    error = RuntimeError("CUDA error: an illegal memory access was encountered")
    with pytest.raises(RuntimeError, match="illegal"):
        texts(Network(model, Bytes(), engine="torch"))


def test_long_input_is_split_and_rejoined_and_numbers_are_protected():
    class Shouting:
        coding, device = Bytes(), torch.device("cpu")

        def generate(self, sources, longest):
            assert max(map(len, sources)) <= 40
            return [{self.coding.decode(each).upper().replace("7", "8"): 0} for each in sources]

    line = "šis žodis. " * 30 + "ž" * 90 + " 17  ir"
    (found,), _ = Sentences(Shouting(), 40).replacements([line])
    assert textnorm.Analysis.from_replacements(line, [(*each[:4], "") for each in found]).text == line.upper()


def test_a_foreign_checkpoint_and_its_runaway_output(tmp_path, run):
    untied_network().save_pretrained(folder := tmp_path / "byt5-small-multilexnorm2021-en")
    (tmp_path / "a.txt").write_text("u r 12\n")
    done = run("normalize", "--model", folder, "a.txt", "-o", "b.txt")
    assert ((tmp_path / "b.txt").read_text(), "2 unusable outputs" in done.err) == ("u r 12\n", True)
    assert word_ids(Bytes(), ["a", "u", "b"], 1, 200) == (100, 383, 120, 382, 101)
    with pytest.raises(TextnormError, match="say how it reads text"):
        textnorm.load(model=CHECKPOINT)
    assert textnorm.load(model=CHECKPOINT, options={"framing": "word"})("vnd") == "und"


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_no_pickle_and_no_remote_code_is_run(tmp_path):
    config = json.loads((CHECKPOINT / "config.json").read_text()) | {"auto_map": {"AutoConfig": "code.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "code.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    torch.save({"shared.weight": Trap(tmp_path / "ran")}, tmp_path / "pytorch_model.bin")
    with pytest.raises(TextnormError, match="cannot load the checkpoint"):
        textnorm.load(model=tmp_path, options={"framing": "word"})
    shutil.copy(CHECKPOINT / "model.safetensors", tmp_path)
    assert textnorm.load(model=tmp_path, options={"framing": "word"})("vnd") == "und"
    assert not (tmp_path / "ran").exists()


def test_the_filter_gives_only_readings_of_the_grammar():
    grammar, line = textnorm.load("en"), "In 1984, room 2047 had 1/2 of 48203917 items."
    allowed = {(span.start, each.replacement) for span in grammar.candidates(line) for each in span.readings}
    edits = textnorm.load(model="en-spoken").analyze(line).edits
    assert len(edits) == 4
    assert {(edit.start, edit.replacement) for edit in edits} <= allowed


@pytest.fixture
def train(tmp_path):
    pairs = write_pairs(tmp_path / "train.norm", made_up_pairs(400))
    (tmp_path / "words.txt").write_text("\n".join(new for _, new in made_up_pairs(500)))

    def train(name, **settings):
        settings = {"method": "byt5", "steps": 4, "wordlist": tmp_path / "words.txt"} | settings
        return textnorm.train(pairs, tmp_path / name, task="historical", **settings)

    return train


def test_training_resumes_to_the_same_weights(train, tmp_path):
    def killed(message):
        if message.startswith("step 2"):
            raise KeyboardInterrupt

    train("whole")
    with pytest.raises(KeyboardInterrupt):
        train("cut", progress=killed)
    train("cut", progress=(messages := []).append)
    assert "resuming after step 2" in messages
    assert (tmp_path / "cut/model.toml").read_text() == (tmp_path / "whole/model.toml").read_text()


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="needs /proc")
def test_a_resumed_training_lets_go_of_its_checkpoint(train, tmp_path):
    """Windows cannot replace a file that is mapped."""
    mapped = []

    def watch(message):
        if message.startswith("step 2"):
            raise KeyboardInterrupt
        if message.startswith("resuming"):
            mapped.append(str(tmp_path) in Path("/proc/self/maps").read_text())

    with pytest.raises(KeyboardInterrupt):
        train("m", progress=watch)
    train("m", progress=watch)
    assert mapped == [False]


def test_training_stops_early(train, monkeypatch, tmp_path):
    monkeypatch.setattr("textnorm.training.fitting._dev_error", lambda model, examples: 1.0)
    train("m", steps=10)
    assert "steps = 6\n" in (tmp_path / "m/model.toml").read_text()


@pytest.mark.filterwarnings("ignore:the model gave runaway")
@pytest.mark.parametrize("settings", [{"subwords": 40, "pretrain": 2}, {"framing": "context"}, {"framing": "sentence"}])
def test_each_kind_of_network_trains_and_opens(train, tmp_path, settings):
    train("m", **settings)
    assert "https://a.lt/b" in textnorm.load(model=tmp_path / "m")("bbalu https://a.lt/b")
    assert (tmp_path / "m/byt5/subwords.model").exists() == ("subwords" in settings)


def test_a_base_that_is_no_byt5_is_refused_before_the_first_step(train, tmp_path):
    config = transformers.T5Config(d_model=8, d_kv=4, num_heads=1, d_ff=8, num_layers=1, vocab_size=512)
    transformers.T5ForConditionalGeneration(config).save_pretrained(tmp_path / "t5")
    with pytest.raises(TextnormError, match="no ByT5"):
        train("m", base=str(tmp_path / "t5"), progress=pytest.fail)
    assert not (tmp_path / "m").exists()


def test_the_turkish_german_checkpoint_keeps_case(tmp_path):
    untied_network().save_pretrained(folder := tmp_path / "byt5-small-multilexnorm2021-trde")
    assert from_checkpoint(str(folder), {})[0].learns_case


def test_fine_tuning_and_the_hybrid(train):
    settings = train("tuned", base=str(CHECKPOINT)).settings
    assert textnorm.load(**settings, options={"confidence": 0})("Vnd") == "Und"
    assert f"- base: `{CHECKPOINT.name}`\n" in Path(settings["model"], "README.md").read_text("utf-8")
    assert train("hybrid", method="hybrid")("Bbalu rauibbe 한글") == "Balu ravibe 한글"

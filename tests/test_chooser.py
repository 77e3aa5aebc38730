"""A masked language model as a chooser. The model is a tiny one, trained here to know a few phrases."""

import pickle

import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

import textnorm  # noqa: E402
from textnorm import TextnormError, catalog  # noqa: E402
from textnorm.tasks.learned.masked import Gap, masked_model  # noqa: E402

PHRASES = ["on street mary", "so you go", "so two go", "so to be"]


@pytest.fixture(scope="module")
def chooser(tmp_path_factory):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *dict.fromkeys(" ".join([*PHRASES, "saint"]).split())]
    tokenizer = transformers.BertTokenizer(vocab={word: number for number, word in enumerate(words)})
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    model = transformers.BertForMaskedLM(transformers.BertConfig(vocab_size=len(words), **sizes)).eval()
    answers = torch.tensor(tokenizer(PHRASES)["input_ids"])
    masked, optimizer = (
        answers.index_fill(1, torch.tensor(2), 4),
        torch.optim.Adam(model.parameters(), 0.02, (0.9, 0.9)),
    )
    for _ in range(150):
        model(input_ids=masked, labels=answers).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    for each in model, tokenizer:
        each.save_pretrained(tmp_path_factory.getbasetemp() / "chooser")
    return str(tmp_path_factory.getbasetemp() / "chooser")


def test_costs_are_those_of_transformers(chooser):
    model, tokenizer = transformers.AutoModelForMaskedLM, transformers.AutoTokenizer.from_pretrained(chooser)

    def cost(text, word):
        ids = tokenizer(text)["input_ids"]
        logs = model.from_pretrained(chooser)(torch.tensor([ids])).logits[0, ids.index(4)].log_softmax(-1)
        return -logs[tokenizer.convert_tokens_to_ids(word)].item()

    ((one, two),) = masked_model(chooser, "cpu").costs([Gap("so ", ["you", "to be"], " go")])
    assert one == pytest.approx((cost("so [MASK] go", "you"), 1), abs=1e-3)
    assert two == pytest.approx((cost("so [MASK] [MASK] go", "to") + cost("so to [MASK] go", "be"), 2), abs=1e-3)


def test_it_overrules_the_grammar_only_among_its_readings(chooser):
    stage = pickle.loads(pickle.dumps(textnorm.load("en", options={"chooser": chooser})))
    assert (textnorm.normalize("on st Mary", "en"), stage("on st Mary")) == ("on saint Mary", "on street Mary")
    assert stage.analyze("on st Mary").confidences[0] > 0.5
    assert stage("so 7 go, \ud800 [MASK] $5") == textnorm.normalize("so 7 go, \ud800 [MASK] $5", "en")


def test_it_settles_what_a_trained_model_cannot(chooser, tmp_path):
    rows = [f"so\tso\n2u\t{new}\n{last}\t{last}\n" for last in ("go", "be") * 5 for new in ("to", "two")]
    (tmp_path / "a.norm").write_text("\n".join(rows))
    (tmp_path / "words.txt").write_text("to\ntwo")
    textnorm.train(tmp_path / "a.norm", tmp_path / "m", task="lexical", wordlist=tmp_path / "words.txt")
    stage = textnorm.load(model=tmp_path / "m", options={"chooser": chooser, "confidence": 0})
    assert stage.batch(["so 2u go", "so 2u be"]) == ["so two go", "so to be"]


def test_another_kind_of_model_is_refused():
    with pytest.raises(TextnormError, match="cannot load the checkpoint"):
        textnorm.load("en", options={"chooser": str(catalog.models()["de-historical"] / "byt5")})

"""The methods that need no torch. The pairs are made up by rule."""

import random
import shutil

import polars as pl
import pytest

import textnorm
from tests.conftest import SAMPLES
from textnorm import Pipeline, Step, TextnormError
from textnorm.training.examples import read_words


def made_up_pairs(count, letters="bdklmnrstv", vowels="aeiou", seed=0):
    """The old spelling doubles the first consonant of the list, and has the last vowel for the last consonant."""
    rng = random.Random(seed)
    words = ["".join(rng.choice(letters) + rng.choice(vowels) for _ in range(rng.randint(2, 3))) for _ in range(count)]
    return [(word.replace(letters[0], letters[0] * 2).replace(letters[-1], vowels[-1]), word) for word in words]


def write_pairs(path, pairs):
    rows = (f"{old}\t{new}\n" + "\n" * (n % 8 == 7 and path.suffix == ".norm") for n, (old, new) in enumerate(pairs))
    path.write_text("".join(rows), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wfst")
    (folder / "words.txt").write_text("\n".join(new for _, new in made_up_pairs(1000)))
    train, dev = (
        write_pairs(folder / "train.txt", made_up_pairs(600)),
        write_pairs(folder / "dev.txt", made_up_pairs(99, seed=1)),
    )
    textnorm.train(train, folder / "model", task="historical", dev=dev, wordlist=folder / "words.txt")
    return folder / "model"


def test_it_learns_edits_and_keeps_case_punctuation_and_addresses(model):
    source = "„Bbalu, BBIKO“ (rauibbe) @bbalu http://bba.lt/bbalu 12.5\r\nbbalu!"
    assert textnorm.load(model=model)(source) == "„Balu, BIKO“ (ravibe) @bbalu http://bba.lt/bbalu 12.5\r\nbalu!"
    assert textnorm.load(model=model, lexicon={"bbalu": "", "q": "bbiko"})("bbalu bbiko q") == "bbalu bbiko bbiko"


def test_the_card_has_the_measured_score(model):
    result = textnorm.evaluate(model.parent / "dev.txt", textnorm.load(model=model), train=model.parent / "train.txt")
    assert result["unseen_accuracy"] > 95
    assert f"| unseen accuracy | {result['unseen_accuracy']:.1f} |" in (model / "README.md").read_text()


def test_the_same_seed_gives_the_same_files(model, tmp_path):
    textnorm.train(model.parent / "train.txt", tmp_path, task="historical", wordlist=model.parent / "words.txt")
    assert (tmp_path / "model.toml").read_text() == (model / "model.toml").read_text()


@pytest.mark.parametrize(
    ("letters", "vowels"), [("กขคงจนมรล", "าิีุ"), ("かさたなはまら", "あいうえ"), ("가나다라마바", "아이우")]
)
def test_nothing_assumes_latin_letters(tmp_path, letters, vowels):
    train, dev = (write_pairs(tmp_path / f"{n}.norm", made_up_pairs(400, letters, vowels, n)) for n in (0, 1))
    (tmp_path / "words.txt").write_text("\n".join(new for _, new in made_up_pairs(900, letters, vowels, 2)), "utf-8")
    stage = textnorm.train(train, tmp_path / "model", task="lexical", wordlist=tmp_path / "words.txt")
    result = textnorm.evaluate(dev, stage, train=train)
    assert result["unseen_accuracy"] > 90


def test_the_commands(run, tmp_path):
    (tmp_path / "a.norm").write_text("u\tyou\nr\tare\ngonna\tgoing to\nany\tanyone\none\t\n\nu\tyou\nu\tu\n")
    assert (
        "| token accuracy |"
        in run("train", "a.norm", "--dev", "a.norm", "-t", "lexical", "--method", "memory", "-o", "m").out
    )
    assert run("normalize", "--model", "m", stdin="u r gonna, any one?\n").out == "you are going to, anyone?\n"
    assert "too few words" in run("train", "a.norm", "-t", "lexical", "-o", "m", status=1).err
    (tmp_path / "README.md").write_text("mine")
    assert "could be lost" in run("train", "a.norm", "-t", "lexical", "-o", ".", status=2).err
    assert "is no model" in run("normalize", "--model", "nowhere", status=1).err


def test_a_saved_pipeline_carries_its_model(model, tmp_path):
    shutil.copytree(model, tmp_path / "own")
    Pipeline([Step(textnorm.load(model=tmp_path / "own"), "text")]).save(tmp_path / "saved")
    shutil.rmtree(tmp_path / "own")
    moved = (tmp_path / "saved").rename(tmp_path / "moved")
    Pipeline.load(moved).save(moved)
    assert Pipeline.load(moved).transform(pl.DataFrame({"text": ["bbalu", None]}))["text"].to_list() == ["balu", None]


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("ranker.parquet", lambda content: content[:-9], "damaged or incomplete"),
        ("model.toml", lambda content: content.replace(b"format = 2", b"format = 3"), "Upgrade textnorm"),
        ("model.toml", lambda content: content.replace(b"learns_case", b"other"), "damaged or incomplete"),
    ],
)
def test_a_damaged_model(model, tmp_path, name, damage, message):
    shutil.copytree(model, tmp_path / "own")
    (tmp_path / "own" / name).write_bytes(damage((model / name).read_bytes()))
    with pytest.raises(TextnormError, match=message):
        textnorm.load(model=tmp_path / "own")


@pytest.mark.parametrize("sample", ["model.v1", "model.v2"])
def test_a_model_of_each_format_still_opens(sample):
    assert textnorm.load(model=SAMPLES / sample)("Bbalu rauibbe, kuko") == "Balu ravibe, kuko"


def test_an_edit_of_a_korean_letter_carries_over_to_new_syllables(tmp_path):
    """Writers add a final ng. Training shows that only on syllables with another first consonant than dev has."""

    def pairs(first, seed):
        rng = random.Random(seed)
        for _ in range(400):
            stem, last = (
                chr(0xAC00 + 28 * rng.randrange(399)),
                0xAC00 + 588 * rng.choice(first) + 28 * rng.randrange(21),
            )
            yield stem + chr(last + 21 * (rng.random() < 0.3)), stem + chr(last)

    train, dev = (write_pairs(tmp_path / f"{n}.norm", pairs(range(n, 19, 2), n)) for n in (0, 1))
    (tmp_path / "words.txt").write_text("\n".join(new for _, new in pairs(range(19), 2)), "utf-8")
    stage = textnorm.train(train, tmp_path / "model", task="lexical", wordlist=tmp_path / "words.txt")
    assert textnorm.evaluate(dev, stage)["err"] > 80


def test_text_with_no_spaces_is_cut_at_whole_words(tmp_path):
    pairs = write_pairs(tmp_path / "a.norm", [("มั้ย", "ไหม"), ("ไป", "ไป"), ("เค้า", "เขา"), ("เค้าโครง", "เค้าโครง")])
    stage = textnorm.train(pairs, tmp_path / "model", task="lexical", method="memory")
    assert stage.batch(["เค้าไปมั้ย", "เค้าโครงไปมั้ย"]) == ["เขาไปไหม", "เค้าโครงไปไหม"]


def test_changes_that_cannot_be_learned_are_not_made(tmp_path):
    rng = random.Random(0)
    pairs = [(word, word if rng.random() < 0.65 else f"{word}a") for _, word in made_up_pairs(1600, "bdk", "eo")]
    train, dev = write_pairs(tmp_path / "a.norm", pairs[:800]), write_pairs(tmp_path / "b.norm", pairs[800:])
    (tmp_path / "words.txt").write_text("\n".join(new for _, new in pairs))
    stage = textnorm.train(train, tmp_path / "model", task="lexical", wordlist=tmp_path / "words.txt")
    lookup = textnorm.evaluate(dev, "lookup", train=train)["err"]
    assert lookup < -15 < -3 < textnorm.evaluate(dev, stage)["err"]


def test_a_word_goes_only_if_the_one_before_took_it_in(tmp_path):
    pairs = write_pairs(tmp_path / "a.norm", [("any", "anyone"), ("one", ""), ("no", "no")])
    stage = textnorm.train(pairs, tmp_path / "model", task="lexical", method="memory")
    assert stage.batch(["any one", "no one", "one"]) == ["anyone", "no one", "one"]


def test_orthography_from_clean_text_and_a_mapping(tmp_path):
    rng, words = random.Random(0), [new for _, new in made_up_pairs(60, "šsžzkt", "aą")]
    words = list({word.translate(str.maketrans("šžą", "sza")): word for word in words}.values())
    lines = [" ".join(rng.choices(words, k=9)) for _ in range(320)]
    (tmp_path / "clean.txt").write_text("\n".join(lines[20:]), "utf-8")
    (tmp_path / "map.tsv").write_text("right\ttyped\nš\ts\nž\tz\ną\ta\n", "utf-8")
    noisy = textnorm.add_noise(lines[:20], tmp_path / "map.tsv")
    stage = textnorm.train(tmp_path / "clean.txt", tmp_path / "m", task="orthography", mapping=tmp_path / "map.tsv")
    assert all(map(str.isascii, noisy))
    assert textnorm.add_noise(lines, tmp_path / "map.tsv", level=0) == lines
    assert sum(map(str.__eq__, stage.batch(noisy + lines[:20]), lines[:20] * 2)) >= 36


def test_the_bundled_sorani_model():
    assert textnorm.normalize("سةرؤكي حكومةتي ولاتةكة", "ckb", "orthography") == "سەرۆکی حکومەتی وڵاتەکە"
    with pytest.raises(TextnormError, match="textnorm train"):
        textnorm.load("sd", "orthography")


def test_word_lists_and_mappings_as_spreadsheets_save_them(tmp_path):
    (tmp_path / "words.txt").write_text('# made up\n"a\u0328z"\t"1,200"\nund 50.0\nder\t1 000\nx\tnoun\n', "utf-8")
    assert read_words([tmp_path / "words.txt"]) == {"ąz": 1200, "und": 50, "der": 1000, "x": 0}
    for above in "", "My keys\n\nright\ttyped\n":
        (tmp_path / "map.tsv").write_text(f'{above}"š"\t"s"\nž\tNULL\n', "utf-8")
        assert textnorm.add_noise(["šaž"], tmp_path / "map.tsv") == ["sa"]

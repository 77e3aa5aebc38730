"""Linking to a vocabulary, and the parts of gene variants. The vocabularies are made up."""

import json
import random

import polars as pl
import pytest

import textnorm
from tests.conftest import SAMPLES
from textnorm import Pipeline, Step, TextnormError
from textnorm.terms import Link

TABLE = SAMPLES / "vocabulary.tsv"


@pytest.fixture(scope="module")
def terms():
    return textnorm.load(task="terms", vocabulary=TABLE)


def ids(terms, *mentions, **settings):
    return [own[0].id if own else None for own in terms.link(mentions, **settings)]


def test_exact_folded_near_and_no_match(terms):
    assert ids(terms, "hepatolenticular degeneration", " WILSON’S-disease", "brest cancer", "xqz", "", "?!") == [
        "007", "007", "C1", None, None, None,
    ]  # fmt: skip
    assert ids(terms, "C++ developer", "c# developer", "Kruties vezys", "x" * 5000) == ["J1", "J2", "C1", None]
    (matches,) = terms.link(["Cancer"], top_k=2)
    assert [(each.name, each.score == 1) for each in matches] == [("cancer", True), ("breast cancer", False)]
    assert terms(" brest cancer \r\nxqz") == " breast cancer \r\nxqz"


def test_scores_are_cosines_of_tf_idf(terms):
    text = pytest.importorskip("sklearn.feature_extraction.text")
    names = terms._index.linker.vocabulary.names
    features = text.TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), binary=True).fit(names["folded"])
    cosines = (features.transform(["breast disease"]) @ features.transform(names["folded"]).T).toarray()[0]
    expected = (
        names.with_columns(c=cosines).group_by("id").agg(c=0.7 * pl.max("c") + 0.3 * pl.first("c")).top_k(3, by="c")
    )
    assert [each.score for each in terms.link(["breast disease"], top_k=3)[0]] == pytest.approx(
        sorted(expected["c"])[::-1], abs=1e-4
    )


def test_shared_repeated_and_empty_names(tmp_path):
    (tmp_path / "v.csv").write_text("a,first\nb,\na,shared\nb,shared\nc,\nd,other\na,twin\nd,twin\na,first\n")
    terms = textnorm.load(task="terms", vocabulary=tmp_path / "v.csv")
    assert ids(terms, "shared", "twin", "first") == ["b", "a", "a"]
    assert [(each.id, each.score) for each in terms.link(["twin"])[0]][:1] == [("a", 1)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.csv", "My list\n\nNote;Name;ID\nx;heart attack;1\n;MI;1\n"),
        ("v.csv", 'conceptUri,preferredLabel,altLabels\n1,heart attack,"infarct\nMI"\n'),
        ("v.jsonl", '{"id": 1, "name": "heart attack", "synonyms": ["MI"]}\n'),
        (
            "v.obo",
            '[Term]\nid: 0\nname: MI\nis_obsolete: true\n\n[Term]\nid: 2\nname: x\nsynonym: "MI" BROAD []\n\n'
            '[Term]\nid: 1\nsynonym: "MI" EXACT []\nname: heart attack ! a note\n\n[Typedef]\nid: 3\nname: MI\n',
        ),
    ],
)
def test_formats(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert textnorm.load(task="terms", vocabulary=tmp_path / name).link(["MI"])[0][0] == ("1", "heart attack", 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\nb\n", "one column"),
        ("id\tname\n", "holds no names"),
        ("a\tx\n\ty\n", "line 2: 'y' has no id"),
        ("", "empty"),
    ],
)
def test_bad_vocabularies(tmp_path, content, message):
    (tmp_path / "v.tsv").write_text(content)
    with pytest.raises(TextnormError, match=message):
        textnorm.load(task="terms", vocabulary=tmp_path / "v.tsv")


def test_abbreviations(terms, run):
    assert ids(terms, "WD", "Wilson disease (WD)") == [None, "007"]
    for context in "We saw Wilson disease (WD).", "WD (Wilson disease) is rare.":
        assert ids(terms, "WD", context=context) == ["007"]
    assert ids(terms, "ALL", context="a long list (ALL)") != ids(terms, "ALL") == ["L1"]
    done = run("normalize", "-t", "terms", "--vocabulary", TABLE, "--json", stdin="WD\nWilson disease (WD)\nWD\n")
    assert [json.loads(line)["id"] for line in done.out.splitlines()] == [None, "007", "007"]


def test_running_text():
    stage = textnorm.load(task="terms", vocabulary=TABLE, options={"mode": "text"})
    source = (
        "Mammary tumour, a tumour, all tumours, ALL, www.tumour.org; hepatolenticular degeneration (HD). HD 乳癌です"
    )
    analysis = stage.analyze(source)
    assert analysis.text == (
        "Breast cancer, a cancer, all tumours, acute lymphoblastic leukemia, www.tumour.org; Wilson disease (HD). "
        "Wilson disease breast cancerです"
    )
    assert analysis.to_source(17, 23) == (18, 24)


def test_frames_files_and_saving(terms, run, tmp_path):
    frame = pl.DataFrame({"m": ["WD", "xqz", None], "text": ["Wilson disease (WD)", None, None]})
    Pipeline([Step(Link(TABLE, context="text", matches=True), "m")]).save(tmp_path / "saved")
    result = Pipeline.load(tmp_path / "saved").transform(frame)
    assert result.select("m", "m_id", "m_score").rows() == [
        ("Wilson disease", "007", 1),
        ("xqz", None, None),
        (None,) * 3,
    ]
    assert frame.select(pl.col("text").textnorm.link(terms))["text"].struct["id"].to_list() == ["007", None, None]
    (tmp_path / "a.csv").write_text("title\ntumour\nxqz\n")
    run("index", TABLE, "-o", "index")
    done = run("normalize", "--model", "index", "a.csv", "-c", "title", "--into", "entry")
    assert done.out == "title,entry,entry_id,entry_score\ntumour,cancer,C0,1.0\nxqz,xqz,,\n"


def write_mentions(path):
    """A made-up word tells the entry, against the spelling of the rest."""
    rng = random.Random(0)
    rows = [(f"{word} developer {rng.randrange(10**5)}", key) for word, key in [("dotnet", "J2"), ("qt", "J1")] * 150]
    pl.DataFrame(
        [*rows, ("copper storage", "Wilson disease"), ("other", "X")], ["mention", "id"], orient="row"
    ).write_csv(path)
    return path


def test_training(tmp_path):
    with pytest.warns(UserWarning, match="1 mentions were left out"):
        textnorm.train(write_mentions(tmp_path / "a.csv"), tmp_path / "m", task="terms", vocabulary=TABLE)
    assert (tmp_path / "m/ranker.parquet").exists()
    for folder in tmp_path / "m", SAMPLES / "terms.v1":
        each = textnorm.load(model=folder, options={"threshold": 0.1})
        assert ids(each, "dotnet developers", "qt developer", "Copper storage") == ["J2", "J1", "007"]


@pytest.mark.filterwarnings("ignore:1 mentions")
def test_encoders(tmp_path):
    pytest.importorskip("sentence_transformers")
    english, multilingual = (
        "sentence-transformers/all-MiniLM-L6-v2",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    )
    try:
        terms = textnorm.load(task="terms", vocabulary=TABLE, options={"encoder": multilingual})
    except TextnormError as error:
        pytest.skip(str(error))
    assert ids(terms, "рак молочной железы", "Brustkrebs", "急性リンパ性白血病") == ["C1", "C1", "L1"]
    terms.save(tmp_path / "index")
    assert textnorm.load(model=tmp_path / "index").link(["Brustkrebs"]) == terms.link(["Brustkrebs"])
    networks = {"encoder": english, "cross_encoder": "cross-encoder/ms-marco-MiniLM-L6-v2"}
    stage = textnorm.train(
        write_mentions(tmp_path / "a.csv"), tmp_path / "m", task="terms", vocabulary=TABLE, **networks
    )
    assert ids(stage, "dotnet programmer", "qt programmer") == ["J2", "J1"]


def test_the_parts_of_variants():
    text = "V600E, c.1521_1523delCTT, R97Pfs*23, rs6025, 12delinsTT and A118G"
    found = textnorm.variants(text)
    assert [text[each.start : each.end] for each in found] == [each.mention for each in found] == text[:-10].split(", ")
    assert [each[3:] for each in found] == [
        ("p.Val600Glu", "p", "substitution", "600", "Val", "Glu", ""),
        ("c.1521_1523delCTT", "c", "deletion", "1521_1523", "CTT", "", ""),
        ("p.Arg97ProfsTer23", "p", "frameshift", "97", "Arg", "Pro", "23"),
        ("rs6025", "", "rs", "6025", "", "", ""),
        ("c.12delinsTT", "c", "delins", "12", "", "TT", ""),
    ]
    column = pl.select(pl.lit(pl.Series([text, None])).textnorm.variants()).to_series()
    assert column.to_list() == [[each._asdict() for each in found], None]


def test_a_poor_link_is_called_doubtful(tmp_path):
    (tmp_path / "c.tsv").write_text("AE\tUnited Arab Emirates\nFR\tFrance")
    with pytest.warns(UserWarning, match="some links are doubtful"):
        textnorm.load(task="terms", vocabulary=tmp_path / "c.tsv")("United States")
    strict = textnorm.load(task="terms", vocabulary=tmp_path / "c.tsv", options={"threshold": 0.6})
    assert strict("United States") == "United States"


def test_the_comments_scopes_and_modifiers_of_obo(tmp_path):
    from textnorm.terms.reading import read_vocabulary

    lines = [
        'synonymtypedef: UK "British" EXACT\nsynonymtypedef: LAY "Lay words" BROAD',
        '[Term]\nid: 1\nname: fever! a note\nsynonym: "chill" []\nsynonym: "hot!" EXACT [] ! note',
        'synonym: "fevre" RELATED UK []\nsynonym: "ill" EXACT LAY []\nexact_synonym: "pyrexia" []',
        '[Term] ! second\nid: 2\nname: complex {a} subunit {source="b"}',
        '[Term]\nid: 3\nname: sore\\!{source="a!"} ! note',
        "[Term]\nid: 4\nname: old\nis_obsolete: true!x",
    ]
    (tmp_path / "v.obo").write_text("\n".join(lines))
    assert read_vocabulary(tmp_path / "v.obo").rows() == [
        *(("1", name) for name in ("fever", "hot!", "fevre", "pyrexia")),
        ("2", "complex {a} subunit"),
        ("3", "sore!"),
    ]

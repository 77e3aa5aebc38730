"""Each format of document, by example."""

import codecs
import json

import polars as pl
import pytest

import textnorm
from textnorm import InputError, Pipeline, SettingError, Step

EN = ["normalize", "--lang", "en"]
SRT = "1\n00:00:01,000 --> 00:00:02,500\n{}\n"
VTT = "WEBVTT\n\n00:01.000 --> 00:02.500 line:3\n{}\n"


def same(text):
    return text, text


KEPT = [
    ("markdown", "# 1\n\n2. Buy **3** eggs\n", "# one\n\n2. Buy **three** eggs\n"),
    ("markdown", '[4 km](/5 "6") `7` ![8](9)', '[Four kilometers](/5 "6") `7` ![8](9)'),
    ("markdown", "> run 5\r\n> km", "> run five\r\n> kilometers"),
    ("markdown", "for $5-$6, or $7", "for five dollars to six dollars, or seven dollars"),
    ("markdown", r"is \$7 or &euro;8", "is seven dollars or eight euros"),
    ("markdown", "A**4**, $**5**", "A **four**, **five dollars**"),
    ("markdown", "| 1 | 2 |\n|-|-|\n| 3 | km |", "| one | two |\n|-|-|\n| three | kilometers |"),
    ("markdown", "a ~~10~~8", "a ~~ten~~eight"),
    ("markdown", '<div id="1">\n2\n</div>\n\nx <code>3</code> 4', '<div id="1">\ntwo\n</div>\n\nx <code>3</code> four'),
    ("markdown", *same("$2x+1$ and \\(3\\) and $$\n4\n$$ and \\[ 5 \\]")),
    ("markdown", *same("---\nyear: 2020\n---\n\n    1\n\n```\n2\n```\n")),
    ("markdown", *same("[1], www.a.com/2, <http://a/3>, a4@b.com[^5]\n\n[1]: /6")),
    ("markdown", "```py\r1\r```\rx 2", "```py\r1\r```\rx two"),
    ("html", '<p id="1">a <b>5</b> km &amp; 2&nbsp;kg', '<p id="1">a <b>five</b> kilometers &amp; two&nbsp;kilograms'),
    ("html", "<td>1<td>2</td>a 1<b>2</b>", "<td>one<td>two</td>a twelve<b></b>"),
    ("html", "a 10<sup>3</sup>, 1<sup>st</sup>", "a ten<sup> cubed</sup>, fir<sup>st</sup>"),
    ("html", "a <del>10</del>8", "a <del>ten</del>eight"),
    ("html", "<![if 1]><p>a 2<!--> a 3<p b='4", "<![if 1]><p>a two<!--> a three<p b='4"),
    ("html", *same("<script>1<p>2</script><style>3</style><!-- 4 --><pre>5</pre><textarea><b>6</textarea>")),
    ("html", *same("<select><option>1</select><p>a<sup><a href='#n'>2</a></sup>")),
    ("xml", "<r><a>5</a><b>6</b>\n<n>7</n></r>", "<r><a>five</a><b>six</b>\n<n>seven</n></r>"),
    ("xml", "<p>é <n>1</n><n>2</n> <![CDATA[or 3]]></p>", "<p>é <n>one</n><n>two</n> <![CDATA[or three]]></p>"),
    ("xml", *same('<!DOCTYPE r [<!ENTITY e "Model 5">]><r a="1"><teiHeader>2</teiHeader>&e;<?p 3?></r>')),
    ("srt", SRT.format("{\\an8}<i>a 5</i>\nkm"), SRT.format("{\\an8}<i>a five</i>\nkilometers")),
    ("srt", SRT.format("-Who?\n-5 men"), SRT.format("-Who?\n-Five men")),
    ("srt", SRT.format("7\n\n8"), SRT.format("Seven\n\neight")),
    ("vtt", VTT.format("<v R2>a 5<00:02.000> km"), VTT.format("<v R2>a five<00:02.000> kilometers")),
    ("vtt", *same(VTT.format('{"a": 1}') + "\nNOTE 2\n3\n")),
    ("wrapped", "it is 5\n  km\n\nit is 6\n\nkm", "it is five\n  kilometers\n\nit is six\n\nkilometers"),
]


@pytest.mark.parametrize(("markup", "source", "expected"), KEPT)
def test_only_running_text_changes(markup, source, expected):
    analysis = textnorm.load("en", markup=markup).analyze(source)
    assert (analysis.source, analysis.text) == (source, expected)


@pytest.mark.parametrize(
    ("markup", "source", "expected"),
    [
        ("html", "su <b>5</b> km", "su <b>penkiais</b> kilometrais"),
        ("html", "<p>su</p><p>5 km</p>", "<p>su</p><p>penki kilometrai</p>"),
        ("srt", SRT.format("Nupirko 2\nknygas."), SRT.format("Nupirko dvi\nknygas.")),
    ],
)
def test_context_crosses_inline_markup_but_not_blocks(markup, source, expected):
    assert textnorm.normalize(source, "lt", markup=markup) == expected


@pytest.mark.parametrize(
    ("markup", "source", "expected"),
    [
        ("markdown", "Twenty five. Then", "25\\. Then"),
        ("markdown", "a**five dollars**", "a**five dollars**"),
        ("markdown", "**twenty** **five**", "**twenty** **five**"),
        ("wrapped", "about twenty\nfive apples", "about 25\napples"),
        ("wrapped", "about twenty\nfive.", "about\n25."),
        ("wrapped", "twenty\nfive", "twenty\nfive"),
    ],
)
def test_a_shorter_text_breaks_no_structure(markup, source, expected):
    assert textnorm.normalize(source, "en", "written", markup=markup) == expected


@pytest.mark.parametrize(
    ("markup", "source", "expected"),
    [
        ("markdown", "a X", r"a \<b>\*\&c \]\]>"),
        ("html", "a X", "a &lt;b&gt;*&amp;c ]]&gt;"),
        ("xml", "<a><![CDATA[X]]></a>", "<a><![CDATA[]]>&lt;b&gt;*&amp;c ]]&gt;<![CDATA[]]></a>"),
        ("vtt", VTT.format("X"), VTT.format("&lt;b&gt;*&amp;c ]]&gt;")),
        ("srt", *same(SRT.format("X"))),
    ],
)
def test_what_we_write_is_escaped(markup, source, expected):
    assert textnorm.normalize(source, "en", markup=markup, lexicon={"X": "<b>*&c ]]>"}) == expected


ANSWER = (
    "# Plan 😀\n\n1. Buy **2** [eggs](/3)[^4]\n2. Set `max_size`!\n\n```\nx = 5\n```\n\n| a | b |\n|-|-|\n| 6 | |\n"
)


@pytest.mark.parametrize(
    ("markup", "source", "keep", "expected"),
    [
        ("markdown", ANSWER, "", "Plan.\nBuy two eggs.\nSet max size!\na, b.\nsix.\n"),
        (
            "markdown",
            ANSWER,
            "code,emoji,footnotes,numbers",
            "Plan 😀.\none.\nBuy two eggs four.\ntwo.\nSet max size!\nx equals five\na, b.\nsix.\n",
        ),
        ("markdown", r"so $\frac{1}{2} \times \pi$ or a * b", "", "so one half times pi or a times b"),
        ("html", "<h1>Top 5</h1><script>6</script><p>A &amp;\n b<ul><li>c<li>d", "", "Top five.\nA and b\nc.\nd."),
        ("srt", SRT.format("<i>a 5</i>\nkm"), "", "a five kilometers\n"),
    ],
)
def test_stripping(markup, source, keep, expected):
    stage = textnorm.load("en", markup=markup, strip_markup=True, options={"keep": keep})
    assert stage(source) == stage.analyze(source).text == expected


@pytest.mark.parametrize("strip", [False, True])
def test_edits_carry_offsets_into_the_source(strip):
    source = "é **25** and [x](y)"
    edits = textnorm.load("en", markup="markdown", strip_markup=strip).analyze(source).edits
    assert [(edit.start, edit.end, edit.replacement) for edit in edits if edit.kind == "cardinal"] == [
        (4, 6, "twenty five")
    ]


@pytest.mark.parametrize(
    ("lang", "kind", "format", "content", "expected"),
    [
        ("en", "digits", "", "120", "one two zero"),
        ("en", "characters", "", "ab3", "A B three"),
        ("lt", "characters", "", "ab3", "a bė trys"),
        ("en", "cardinal", "", "1999", "one thousand nine hundred ninety nine"),
        ("en", "ordinal", "", "3", "third"),
        ("en", "ordinal", "", "1042", "one thousand forty second"),
        ("de", "ordinal", "", "3", "dritte"),
        ("lt", "ordinal", "", "3", "trečias"),
        ("th", "ordinal", "", "3", "ที่สาม"),
        ("en", "date", "dmy", "03/04/2021", "the third of April twenty twenty one"),
        ("en", "date", "mdy", "03042021", "the fourth of March twenty twenty one"),
        ("en", "date", "dmy", "3.4.21", "the third of April twenty one"),
        ("lt", "date", "dm", "3/4", "balandžio trečia diena"),
        ("de", "date", "ym", "2021-03", "März zweitausendeinundzwanzig"),
        ("de", "date", "y", "1999", "neunzehnhundertneunundneunzig"),
        ("de", "time", "hms24", "21.17", "einundzwanzig Uhr siebzehn"),
        ("en", "telephone", "", "+1 555-01", "plus one, five five five, zero one"),
    ],
)
def test_say_as(lang, kind, format, content, expected):
    shape = f'<speak>x <say-as interpret-as="{kind}" format="{format}">{{}}</say-as></speak>'
    assert textnorm.normalize(shape.format(content), lang, markup="ssml") == shape.format(expected)


def test_ssml_languages_aliases_and_phonemes():
    shape = '<speak><sub alias="3 D">W3</sub> <phoneme ph="a">5</phoneme> '
    shape += '<w xml:lang="de-AT">{}</w>, <w xml:lang="xx">8</w> {}</speak>'
    assert textnorm.normalize(shape.format(7, 9), "en", markup="ssml") == shape.format("sieben", "nine")
    assert textnorm.normalize(shape.format(7, 9), "en", markup="ssml", strip_markup=True) == "Three D 5 sieben, 8 nine"


@pytest.mark.parametrize(
    ("source", "options", "expected"),
    [
        ('ha<lb break="no"/>ue', {}, 'ha<lb break="no"/>ve'),
        ("lo-\n  <lb/>ue", {}, "lo-\n  <lb/>ve"),
        ('v<g ref="char:EOLhyphen"/>nto', {}, 'u<g ref="char:EOLhyphen"/>nto'),
        ("<gap/>haue <note>haue</note>", {"skip-elements": "note"}, "<gap/>haue <note>haue</note>"),
        ("I haue.", {"choice": "on"}, "I <choice><orig>haue</orig><reg>have</reg></choice>."),
        ("<hi>ſ</hi>o", {"choice": "on"}, "<choice><orig><hi>ſ</hi>o</orig><reg>so</reg></choice>"),
        ("<choice><orig>haue</orig><reg>have</reg></choice>", {}, "<choice><orig>haue</orig><reg>have</reg></choice>"),
    ],
)
def test_tei(source, options, expected):
    pytest.importorskip("wordfreq")
    shape = "<TEI><teiHeader>haue</teiHeader><text><p>{}</p></text></TEI>"
    assert textnorm.normalize(shape.format(source), "en", "historical", markup="xml", options=options) == shape.format(
        expected
    )


def test_an_external_entity_is_never_loaded(tmp_path):
    (tmp_path / "secret").write_text("77")
    source = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>\n<a>&e; x</a>'
    assert textnorm.normalize(source, "en", markup="xml") == source
    with pytest.raises(InputError, match="line 2: &e; is external"):
        textnorm.normalize(source, "en", markup="xml", strip_markup=True)


BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">\n' for n in range(9))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", "<a>\n<b></a>", "a.xml, line 2: the XML is malformed"),
        ("a.xml", "<a>\n\n5", "a.xml, line 3: the XML is malformed"),
        ("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "lol">\n{BOMB}]><a>&e9;</a>', "line 5: &e4; stands for over 10,000"),
        ("a.xml", "<a>" * 1001, "line 1: elements are nested over 1,000"),
        ("a.xml", '<?xml version="1.0" encoding="nope"?><a/>', "declares an unknown encoding"),
        ("a.srt", SRT.format("a") + "\n2\n00:00:03,000 -> 00:00:04,000\nb", "a.srt, line 6: cannot read the time code"),
        ("a.srt", "Hello\n", "a.srt, line 1: text stands before"),
        ("a.vtt", SRT.format("a"), "a.vtt, line 1: WebVTT must start"),
        ("a.vtt", VTT.format("a") + "\n00:03 -> 00:04\nb\n", "a.vtt, line 7: this cue has no time code"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_malformed_document_is_named_with_its_line(run, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    assert message in run(*EN, name, "-o", "out", status=1).err
    assert not (tmp_path / "out").exists()


def test_the_name_of_a_file_gives_its_markup(run, tmp_path):
    files = {"a.md": "`1` 2", "b.HTML": "<b id=1>2", "c.txt": "`1` x", "d.srt": SRT.format(2)}
    (tmp_path / "in").mkdir()
    for name, text in files.items():
        (tmp_path / "in" / name).write_text(text)
    run(*EN, "in", "-o", "out/")
    results = [(tmp_path / "out" / name).read_text() for name in files]
    assert results == ["`1` two", "<b id=1>two", "`one` x", SRT.format("two")]
    assert "4 finished before" in run(*EN, "in", "-o", "out/").err
    assert "finished before" not in run(*EN, "in", "-o", "out/", "--strip-markup").err
    assert run(*EN, "in/a.md", "--markup", "none").out == "`one` two"
    assert run(*EN, "--markup", "markdown", "--strip-markup", stdin="x **2**\n").out == "x two\n"
    assert json.loads(run(*EN, "in/a.md", "--json").out)["edits"][0]["start"] == 4


@pytest.mark.parametrize(
    ("name", "shape", "encoding", "mark"),
    [
        ("a.srt", SRT.replace("\n", "\r\n"), "utf-8", codecs.BOM_UTF8),
        ("a.md", "# {}", "utf-16-le", codecs.BOM_UTF16_LE),
        ("a.xml", '<?xml version="1.0" encoding="UTF-16"?><a>{}</a>', "utf-16-be", codecs.BOM_UTF16_BE),
        ("a.xml", '<?xml version="1.0" encoding="ISO-8859-1"?><a>{}</a>', "latin-1", b""),
        ("a.html", "<!-- <meta charset=utf-8> --><meta charset=windows-1257>{}", "cp1257", b""),
    ],
)
def test_a_document_keeps_its_encoding(run, tmp_path, name, shape, encoding, mark):
    (tmp_path / name).write_bytes(mark + shape.format("ä: 6").encode(encoding))
    expected = mark + shape.format("ä: šeši").encode(encoding, "xmlcharrefreplace")
    run("normalize", "--lang", "lt", name, "-o", "out")
    assert (tmp_path / "out").read_bytes() == expected


def test_columns_pipelines_and_the_expression(run, tmp_path):
    frame, expected = pl.DataFrame({"text": ["a `1`\n**2**", None]}), ["a `1`\n**two**", None]
    assert frame.select(pl.col("text").textnorm.normalize("en", markup="markdown"))["text"].to_list() == expected
    Pipeline([Step(textnorm.load("en", markup="markdown"), "text")]).save(tmp_path / "saved")
    assert Pipeline.load(tmp_path / "saved").transform(frame)["text"].to_list() == expected
    frame.write_parquet(tmp_path / "a.parquet")
    run(*EN, "a.parquet", "--column", "text", "--markup", "markdown", "-o", "b.parquet")
    assert pl.read_parquet(tmp_path / "b.parquet")["text"].to_list() == expected
    (tmp_path / "a.txt").write_text("```\n1\n```\n")
    assert "takes a whole document" in run("run", "saved", "a.txt", status=2).err


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"markup": "markdwon"}, "Did you mean 'markdown'"),
        ({"strip_markup": True}, "no markup to strip"),
        ({"markup": "html", "options": {"keep": "code"}}, "Add --strip-markup"),
        ({"markup": "html", "strip_markup": True, "options": {"keep": "cod"}}, "Did you mean 'code'"),
    ],
)
def test_wrong_settings(settings, message):
    with pytest.raises(SettingError, match=message):
        textnorm.load("en", **settings)

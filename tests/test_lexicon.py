import unicodedata

import pytest

import textnorm
from textnorm import TextnormError, normalize

CLEAN = "ES\tEuropos Sąjunga\nB2B\nNord Stream 2\t\n"
LINE, SPOKEN = "ES ir B2B, Nord Stream 2 bei 2 ESB", "Europos Sąjunga ir B2B, Nord Stream 2 bei du e-es-bė"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        "note\tspoken\twritten\nx\tEuropos Sąjunga\tES\n\t\tB2B\ny\t\tNord Stream 2\nz\n".encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("utf-16"),
        f"My words\n\n Written \tSPOKEN\n{CLEAN}\t\t\n".encode(),
        f"# a comment\n{CLEAN}ES\tEuropos Sąjunga".encode(),
        CLEAN.replace("ES\tEuropos Sąjunga", '"ES"\t"Europos Sąjunga" \t').encode(),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    (tmp_path / "my.tsv").write_bytes(content)
    assert normalize(LINE, "lt", lexicon=tmp_path / "my.tsv") == SPOKEN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a\tb\nc\td\te\n", "line 2: more than two columns"),
        (b'a\tb\nEU\t"European\nUnion"\n', "line 2: a quoted cell holds a line break"),
        (b'written\tspoken\tnote\na\tb\t"x\ny"\na\tc\n', "line 4: 'a' has another reading on line 2"),
        (b"\tb\n", "line 1: no written form"),
        (b"a\tb\n\na\tc\n", "line 3: 'a' has another reading on line 1"),
        (b"ES;Europos\n", "line 1: found semicolon in place of a tab"),
        (b"ES,Europos\n", "line 1: found comma in place of a tab"),
        ("a\tb\nc\tž\n".encode("cp1257"), "line 2: byte 0xFE .* Save the lexicon as UTF-8"),
    ],
)
def test_wrong_files_name_the_line(tmp_path, content, message):
    (tmp_path / "my.tsv").write_bytes(content)
    with pytest.raises(TextnormError, match=f"my.tsv, {message}"):
        textnorm.load("lt", lexicon=tmp_path / "my.tsv")


@pytest.mark.parametrize(
    ("content", "entries"),
    [
        ('"a\tb"\tc\nd\t"e\t""f"""\n', {"a\tb": "c", "d": 'e\t"f"'}),
        ('note\twritten\tspoken\n"x\ty\r\n# z"\ta\tb\n', {"a": "b"}),
        ('"\tquote\n5"\tfive inches\n“\t"\n”\t"\n', {'"': "quote", '5"': "five inches", "“": '"', "”": '"'}),
        ('"a" b\t"c\n# "d\n', {'"a" b': '"c'}),
    ],
)
def test_quoted_cells(tmp_path, content, entries):
    (tmp_path / "my.tsv").write_bytes(content.encode())
    assert textnorm.load(task="clean", lexicon=tmp_path / "my.tsv").settings["lexicon"] == entries


def test_the_longest_whole_entry_wins():
    lexicon = {"JAV": "Amerika", "JAV dol.": "dolerių", "+": "ir"}
    assert normalize("JAV dol. JAVA JAV, a+b", "lt", lexicon=lexicon) == "dolerių JAVA Amerika, a ir b"


def test_no_rule_takes_a_part_of_an_entry():
    assert normalize("per 5 km ir 7 eurus", "lt", lexicon={"km": "", "7": "7"}) == "per penkis km ir 7 eurus"


def test_entries_match_other_encodings_and_keep_their_bytes():
    written = unicodedata.normalize("NFD", "Žalgiris\u00a02")
    assert normalize(written, "lt", lexicon={"Žalgiris 2": ""}) == written


def test_an_entry_is_an_edit_of_its_own_class():
    (edit,) = textnorm.load("lt", lexicon={"ES": "Sąjunga"}).analyze("ą ES").edits
    assert (edit.start, edit.end, edit.kind) == (2, 4, "lexicon")


def test_a_large_lexicon():
    stage = textnorm.load("lt", lexicon={f"w{number}": f"v{number}" for number in range(20_000)})
    assert stage("w7 w19999 w20000x") == "v7 v19999 w du nulis nulis nulis nulis x"


@pytest.mark.parametrize("entries", [{"a": "b\nc"}, {"": "b"}, {"a": None}])
def test_wrong_entries_are_refused(entries):
    with pytest.raises(TextnormError, match="lexicon entry"):
        textnorm.load("lt", lexicon=entries)

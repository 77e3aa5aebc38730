"""The grammar framework: plural rules, agreement, the notation of patterns, and its errors."""

import json
import re

import pytest

pytest.importorskip("pynini")

from tests.conftest import ROOT
from tests.samples.animate.language import LANGUAGE
from textnorm import GrammarError
from textnorm.fst.build import text, unpacked
from textnorm.grammar import Features, spoken
from textnorm.grammar.built_in import FUNCTIONS, BuiltInNames
from textnorm.grammar.evaluation import patterns_of
from textnorm.grammar.plurals import categories


def readings(machine, source):
    found = unpacked(text(source) @ machine).project("output").optimize()
    return sorted(found.paths().ostrings()) if found.num_states() else []


def category(found, numeral):
    (name,) = (name for name, numerals in found.items() if readings(numerals, numeral))
    return name


@pytest.mark.parametrize(
    ("rule", "fitting", "others"),
    [
        ("n = 1", "1 1.0 1.00", "0 11 1.01 21"),
        ("i = 0,1", "0 1 1.5", "2 10.1"),
        ("v = 0 and i % 10 = 2..4 and i % 100 != 12..14", "2 24 1003", "12 113 5 2.0"),
        ("v = 2 and f % 100 = 11..19 or n % 10 = 0", "0.11 3.19 20 10.0", "0.111 0.1 21"),
        ("t = 1", "0.1 2.100", "1 0.11 0.010001"),
        ("e = 0 and i != 0 and i % 1000000 = 0", "1000000 23000000", "0 100000 1000001"),
    ],
)
def test_plural_rules(rule, fitting, others):
    found = categories({"it": rule, "other": ""})
    assert {category(found, numeral) for numeral in fitting.split()} == {"it"}
    assert {category(found, numeral) for numeral in others.split()} == {"other"}


def test_the_samples_of_cldr_fall_in_their_categories(corpora):
    checked = 0
    for path in corpora.glob("cldr/*/grammar.json"):
        for rules in re.findall(r'{[^{}]*"pluralRule-count-other"[^{}]*}', path.read_text(encoding="utf-8")):
            by_name = json.loads(rules)
            found = categories(by_name)
            for name, rule in by_name.items():
                numerals = re.findall(r"(?<![\dc.])\d+(?:\.\d+)?(?![\dc.])", rule.partition("@")[2])
                assert {category(found, numeral) for numeral in numerals} == {name}, path
                checked += len(numerals)
    assert checked > 500


@pytest.mark.parametrize(("rules", "message"), [({"one": "i is 1"}, "cannot read"), ({"one": "i = 1"}, "no plural")])
def test_faulty_plural_rules(rules, message):
    with pytest.raises(GrammarError, match=message):
        categories(rules)


def test_the_numeral_and_its_noun_follow_case_animacy_and_category(stage_of):
    stage = stage_of(LANGUAGE)
    assert stage("1 m, 2 m, 5 m, 2 k") == "un metr, do metres, sim metris, do kotems"
    assert stage("na 1 k, na 2 m, na 2 k, na 5 m") == "na unu kotum, na dou metrus, na doi kotims, na simu metris"
    # The language has no word for an exponent or a minus, so those signs must stay.
    assert stage("1e5, -2 m") == "un e sim, -do metres"


@pytest.mark.parametrize(
    ("pattern", "source", "expected"),
    [
        ('"a" | "b" "c"', "bc", ["bc"]),
        ('"a"+:"x" "b"', "aab", ["xb"]),
        ("<a_b c>{2}", "a bc", ["a bc"]),
        ('"a"{2,} - "aaa"', "aaa", []),
        ('"a" nothing? nothing*', "a", ["a"]),
        ("cardinal(01..02)[acc]", "02", ["dou"]),
        ('"m":"{metr}"[acc gen pl]', "m", ["metris", "metrus"]),
        ("unit[acc animate few counted]", "k", ["kotims"]),
        ("unit[inanimate]", "k", []),
        ("(digit+ @ count)[few]", "4", ["4"]),
        ("capitalized(cardinal(roman(1..2)))", "II", ["Do"]),
    ],
)
def test_notation(pattern, source, expected):
    assert readings(patterns_of(LANGUAGE).machine(pattern, Features(case="nom")), source) == expected


def test_a_language_replaces_and_extends_the_shared_tables(with_patterns, stage_of):
    with_patterns(
        'time/swapped\t\t"1":"a" "2":"b" "h":" "\t\t\t\t2 3 1', 'before-quantity+\tgen\t"de "', 'to\t\t"~":" til "'
    )
    stage = stage_of(with_patterns('symbol/and\t\t"&":"e"', file="signs"))
    assert stage("12h, de 2 m, na 2 m, 1~2 m, &amp;") == "b a, de doi metris, na dou metrus, un til do metres, e amp;"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (['a/b\t\t("1"'], "line 2: expected a closing bracket"),
        (["a/b\t\tmine", "mine\t\t1.5"], "line 3: expected an operator, and found '.'"),
        (['a/b\t\t"digit "":00"":""x"""'], "line 2: two quotes meet"),
        (["a/b\t\tdigits"], "line 2: 'digits' is not defined"),
        (['a/b\tdat\t"1"'], "line 2: unknown feature or value 'dat'"),
        (["a/b\t\tmine", 'mine\t\tmine "1"'], "line 3: 'mine' is defined by itself"),
        (['a/b\t\t"1"\tusaul'], "line 2: unknown cost 'usaul'. Did you mean 'usual'?"),
        (['a/b\t\t"1"\t2 * 3'], "line 2: cannot read the cost"),
        (['a/b\t\t"1" @ "2"'], "line 2: the row gives no rule"),
        (['a/{case}\t\t"1"'], "line 2: the name 'a/{case}' shows a feature"),
        (['a/b\t\t"1" "2"\t\t\t\t1 3'], "line 2: its order must list"),
        (['a/b\t\t"1"\t\t\t\t\tsinged'], "line 2: unknown flag 'singed'"),
        (['a/b\t\t"1"\t\t("a" unless "b") "c"'], "line 2: a pattern with 'unless' or 'if' is used inside another"),
        (["a/b\t\tinteger"], "line 2: 'integer' does not take these arguments"),
        (["a/b\t\tordinal(digit)"], "line 2: Animate declares no ordinals"),
        (['a/b\t\t"1" - "1":"2"'], "line 2: an operator that needs plain text"),
    ],
)
def test_a_faulty_row_is_named(with_patterns, rows, message):
    with pytest.raises(GrammarError, match=re.escape(f"own.tsv, {message}")):
        spoken(with_patterns(*rows))


def test_a_missing_column_is_named(with_patterns):
    with pytest.raises(GrammarError, match=r"own\.tsv, line 2: .*units\.tsv has no column 'name'"):
        spoken(with_patterns('a/b\t\ttable("units", "name")'))


def test_an_abbreviation_that_no_pattern_reads_is_refused(with_patterns, tmp_path):
    language = with_patterns()
    (tmp_path / "tables" / "abbreviations.tsv").write_text("written\treading\twhere\nd.\tdoktor\tbefore nmae\n")
    with pytest.raises(GrammarError, match="place is 'before nmae'"):
        spoken(language)


def test_the_docs_list_every_built_in_name():
    page = (ROOT / "docs" / "patterns.md").read_text(encoding="utf-8")
    names = [*FUNCTIONS, *BuiltInNames(LANGUAGE).by_name]
    assert [name for name in names if not re.search(f"`{re.escape(name)}[`(]", page)] == []

"""The accuracy figures in docs/measurements.md. Run with -s to print them."""

import os
import re
import subprocess
from collections import defaultdict

import pytest

from tests.conftest import ROOT, hunspell, read_rows

# Words that we write and hunspell-lt lacks, besides the names of letters
EXPLAINED = {
    "eta": "the name of @",
    "keturiasdešimčia": "the instrumental of 40; hunspell-lt has that of no ten, and the paradigms skip 40",
}


@pytest.fixture(scope="module")
def spoken(corpora):
    return corpora / "spoken" / "lt"


@pytest.fixture(scope="module")
def news(corpora, spoken):
    paths = corpora / "text/ntrex/lt.txt", spoken / "alksnis/sentences.txt"
    return [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]


def is_variant(label, words):
    """The reference has both dvidešimt and dvidešimtį as the accusative of one word, which has no gender."""
    return label == "CARDINAL.Fem.Acc" and words.endswith("dešimtį")


def test_paradigms_of_the_number_machines(spoken):
    pytest.importorskip("pynini")
    from grammars.lt.language import LITHUANIAN
    from grammars.lt.numerals import ordinals
    from textnorm.fst.build import text, unpacked
    from textnorm.grammar import Features
    from textnorm.grammar.evaluation import patterns_of

    patterns = patterns_of(LITHUANIAN)

    def machine(label):
        kind, *features = label.lower().split(".")
        form = Features(case=features[-1])
        if kind == "fraction":
            return patterns.machine("fraction", form)
        form |= {"gender": features[0], "plurality": "plural-only" if kind == "plural_only" else "regular"}
        if kind.startswith("ordinal"):
            style = "pronominal" if kind == "ordinal_def" else "plain"
            form |= {"number": "pl" if features[1] == "plur" else "sg", "ordinals": style}
            return ordinals(LITHUANIAN, form, 12)(patterns.machine("written-integer"))
        return patterns.machine("whole", form)

    # No context calls for a vocative, so the grammar has none.
    rows = [row for row in read_rows(spoken / "paradigms/paradigms.tsv") if not row[0].endswith("Voc")]
    machines = {label: machine(label) for label in {row[0] for row in rows}}
    wrong = [
        row for row in rows if unpacked(text(row[1]) @ machines[row[0]]).project("output").optimize().string() != row[2]
    ]
    print(f"paradigms: {len(rows) - len(wrong)} of {len(rows)} as the first reading")
    assert wrong == [row for row in rows if is_variant(row[0], row[2])]


def test_paradigms_through_the_decoder(lt, spoken):
    """Each row in a phrase that calls for its form. No phrase calls for a vocative."""
    governors = {"Nom": "yra", "Gen": "be", "Dat": "likus", "Acc": "per", "Ins": "su", "Loc": "visuose"}
    nouns = {
        "CARDINAL.Masc": "namas namo namui namą namu name namai namų namams namus namais namuose",
        "CARDINAL.Fem": "knyga knygos knygai knygą knyga knygoje knygos knygų knygoms knygas knygomis knygose",
        "PLURAL_ONLY.Masc": "vartai vartų vartams vartus vartais vartuose " * 2,
        "PLURAL_ONLY.Fem": "žirklės žirklių žirklėms žirkles žirklėmis žirklėse " * 2,
    }
    checked = 0
    for label, digits, words in read_rows(spoken / "paradigms/paradigms.tsv"):
        kind, _, case = label.rpartition(".")
        if case == "Voc":
            continue
        if kind.startswith("ORDINAL") or is_variant(label, words):
            written, noun = f"{digits}-{words.split()[-1][2:]}", ""
        elif kind == "FRACTION":
            written, noun = digits, ""
        else:
            last, teen, position = int(digits) % 10, int(digits) // 10 % 10 == 1, list(governors).index(case)
            written, noun = digits, nouns[kind].split()[7 if teen or not last else position + 6 * (last > 1)]
        assert lt(f"{governors[case]} {written} {noun}") == f"{governors[case]} {words} {noun}"
        checked += 1
    print(f"paradigms: {checked} in phrases")
    assert checked > 2400


def test_literature(lt, spoken):
    def plain(text):
        return text.lower().rstrip(".!?")

    accepted = defaultdict(set)
    for path in (spoken / "literature").glob("*.tsv"):
        for _, written, reading in read_rows(path):
            accepted[written].add(plain(reading))
    wrong = [written for written in accepted if plain(lt(written)) not in accepted[written]]
    print(f"literature: {len(accepted) - len(wrong)} of {len(accepted)}")
    assert len(accepted) == 44
    assert wrong == []


def test_agreement(lt, spoken):
    rows = read_rows(spoken / "agreement/agreement.tsv")[1:]
    right = sum(
        bool(re.search(rf"\b{numeral} {re.escape(noun)}", lt(line), re.IGNORECASE)) for line, numeral, noun in rows
    )
    print(f"agreement: {right} of {len(rows)}")
    assert right / len(rows) >= 0.92


def test_news_keeps_no_digit_and_is_stable(lt, news):
    results = lt.batch(news)
    assert [line for line in results if any(map(str.isdigit, line))] == []
    assert lt.batch(results) == results


def test_every_word_that_we_write_exists(lt, news, spoken):
    def words(text):
        return set(re.findall(r"[^\W\d]+", text.lower()))

    edits = [edit for line in news for edit in lt.analyze(line).edits]
    produced = set().union(*(words(edit.replacement) - words(edit.original) for edit in edits))
    known = words((spoken / "paradigms/paradigms.tsv").read_text(encoding="utf-8"))
    known |= words(" ".join(row[1] for row in read_rows(ROOT / "grammars/lt/tables/letters.tsv")))
    # Names pass only with their capital.
    asked = "\n".join(sorted(word.capitalize() for word in produced - known))
    command = hunspell("lt_LT")
    checked = subprocess.run(
        command,
        input=asked + "\nNėratokio",
        capture_output=True,
        encoding="utf-8",
        check=True,
        env={"LC_ALL": "C.UTF-8", "PATH": os.environ["PATH"]},
    )
    print(f"spelling: {len(produced)} distinct words written")
    assert words(checked.stdout) - set(EXPLAINED) == {"nėratokio"}

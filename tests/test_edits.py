import pytest
from hypothesis import given
from hypothesis import strategies as st

from textnorm import Analysis, Edit


def replaced(source, *spans, kind="k"):
    return Analysis.from_replacements(source, [(start, end, new, kind, f"{kind}-rule") for start, end, new in spans])


@st.composite
def analyses(draw, source):
    cuts = sorted(draw(st.lists(st.integers(0, len(source)), max_size=8)))
    spans = [(start, end, draw(st.text("XY", max_size=3))) for start, end in zip(cuts[::2], cuts[1::2], strict=False)]
    return replaced(source, *spans)


def test_offsets_count_characters(lt):
    analysis = lt.analyze("😀 ąž per 3 dienas")
    assert analysis.edits == (Edit(9, 10, 9, 13, "3", "tris", "cardinal", "whole.fem.acc"),)


@pytest.mark.parametrize(
    ("source_span", "output_span"),
    [((0, 2), (0, 2)), ((2, 4), (2, 8)), ((4, 6), (8, 10)), ((0, 6), (0, 10)), ((6, 6), (10, 10))],
)
def test_spans_map_both_ways(source_span, output_span):
    analysis = replaced("a 12 b", (2, 4, "twelve"))
    assert analysis.to_output(*source_span) == output_span
    assert analysis.to_source(*output_span) == source_span


def test_a_span_that_cuts_an_edit_grows_to_hold_it():
    analysis = replaced("a 12 b", (2, 4, "twelve"))
    assert analysis.to_source(3, 5) == (2, 4)
    assert analysis.to_output(0, 3) == (0, 8)


def test_wrong_spans_are_refused():
    with pytest.raises(ValueError, match="not within"):
        replaced("abc").to_source(2, 4)
    with pytest.raises(ValueError, match="overlaps"):
        replaced("abc", (0, 2, ""), (1, 3, ""))
    with pytest.raises(ValueError, match="must start from"):
        replaced("abc").then(replaced("abd"))


def test_overlapping_edits_merge_and_others_stay_apart():
    first = replaced("a 12 b", (2, 4, "twelve"), kind="number")
    both = first.then(replaced(first.text, (0, 1, "A"), (4, 9, "!"), kind="style"))
    assert both.text == "A tw!b"
    assert [(edit.original, edit.replacement, edit.kind) for edit in both.edits] == [
        ("a", "A", "style"),
        ("12 ", "tw!", "number+style"),
    ]


@given(st.data())
def test_composed_edits_lead_from_the_first_source_to_the_last_text(data):
    source = "abcdefghij"
    first = data.draw(analyses(source))
    second = data.draw(analyses(first.text))
    both = first.then(second)
    assert (both.source, both.text) == (source, second.text)
    for position, letter in enumerate(both.text):
        start, end = both.to_source(position, position + 1)
        assert letter in "XY" or letter in source[start:end]

"""Replays what fuzzing has found, and the fuzzers' seeds."""

import pytest

import textnorm
from fuzz import strings
from fuzz.seeds import seeds
from fuzz.targets import TARGETS
from tests.conftest import SAMPLES

STRINGS = strings.strings(2000, seed=1)


@pytest.mark.parametrize("target", TARGETS)
def test_they_give_a_result_or_a_clear_error(target):
    for data in [*seeds(target), *(path.read_bytes() for path in SAMPLES.glob(f"finds/{target}-*"))]:
        assert TARGETS[target](data) is None


@pytest.mark.parametrize(("settings", "every"), list(strings.stages()), ids=str)
def test_generated_strings(settings, every):
    try:
        stage = textnorm.load(**settings)
    except ImportError as error:
        pytest.skip(str(error))
    strings.check(stage, STRINGS[:: min(every, 100)])

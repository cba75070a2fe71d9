import math

import pytest

from cardkit import InvalidValueError
from cardkit._support.validation import check_int, normalize_probabilities


def test_probabilities_rounded_to_32_bits_are_normalized():
    third = 0.33333334
    assert normalize_probabilities([third] * 3) == pytest.approx([1 / 3] * 3, abs=1e-15)


@pytest.mark.parametrize("values", [[], [0.5, 0.499], [0.5, 0.501], [1.5, -0.5], [math.nan, 1]])
def test_probabilities_must_sum_to_one(values):
    with pytest.raises(InvalidValueError, match="non-negative and sum to 1"):
        normalize_probabilities(values)


@pytest.mark.parametrize("values", [["hit"], [None]])
def test_probabilities_must_be_numbers(values):
    with pytest.raises(InvalidValueError, match="must be numbers"):
        normalize_probabilities(values)


def test_range_error_names_the_argument_and_value():
    with pytest.raises(InvalidValueError, match=r"^packs must be from 1 to 1,000, got 1,001$"):
        check_int("packs", 1001, 1, 1000)


def test_range_error_omits_a_value_too_long_to_print():
    with pytest.raises(InvalidValueError, match="got a number of more than 40 digits"):
        check_int("packs", 10**5000, 1, 1000)

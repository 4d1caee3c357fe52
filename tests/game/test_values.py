import pytest
from hypothesis import given
from hypothesis import strategies as st

from xl_ttt.game.values import DATE, as_choice, as_number, as_whole_number, error_value
from xl_ttt.rules import Refusal


def count(value):
    return as_whole_number(value, "NumSim (K4)", 1, 10_000_000)


def seconds(value):
    return as_number(value, "MaxSeconds (K5)", 0.01, 3600)


@pytest.mark.parametrize(
    "value",
    [
        10_000, 10_000.0, "10000", " 10000\n", "10,000", "10 000", "10\u00a0000", "10\u202f000", "10'000",
        "10’000", "10_000", "1e4", "1E+04", "1.00E+04", "1,00E+04", "1.000E+04", "10000.0", "10000,00",
        "10000.000", "10,000.00", "10.000,00", "10 000,0", "+10000", "'10000", "10k", "10 K", "１０，０００",
        "١٠٠٠٠", "\u200e10000\u200b", "010000",
    ],
)  # fmt: skip
def test_reads_ten_thousand_however_it_is_spelt(value):
    assert count(value) == 10_000


@pytest.mark.parametrize("text", ["1,000,000", "1.000.000", "10,00,000"])
def test_repeated_separators_can_only_be_thousands(text):
    assert count(text) == 1_000_000


@pytest.mark.parametrize(
    "value",
    [
        0, -5, 2.5, 10_000_001, float("nan"), float("inf"), True, DATE, error_value("#N/A"), "many", "0",
        "-5", "−5", "1,5", "2.5", "10 5", "1,00,0", "1,000 000", "10⁴", "½", "1e999", "nan", "inf", "0x10",
        "5%", "1/2/2024", "1e", "e4", "k", ",", "9" * 5000,
    ],
    ids=lambda value: str(value)[:12],
)  # fmt: skip
def test_refuses_what_is_not_a_count(value):
    with pytest.raises(Refusal, match=r"NumSim \(K4\) holds .*whole number from 1 to 10,000,000\."):
        count(value)


@pytest.mark.parametrize(
    ("read", "text", "meanings"),
    [
        (count, "10.000", "10 or 10000"),
        (count, "2.500", "2.5 or 2500"),
        (count, "10,0000", "10 or 100000"),
        (seconds, "1,500", "1.5 or 1500"),
    ],
)
def test_does_not_guess_between_a_fraction_and_thousands(read, text, meanings):
    with pytest.raises(Refusal, match=f"could mean {meanings}: enter it as a number"):
        read(text)


@pytest.mark.parametrize(
    ("text", "expected"), [("1,5", 1.5), ("1.5", 1.5), (".5", 0.5), ("0,250", 0.25), ("7.500", 7.5)]
)
def test_reads_a_fraction_that_has_one_possible_meaning(text, expected):
    assert seconds(text) == expected


@given(st.integers(1, 10_000_000), st.sampled_from([",", " ", "\u00a0", "'", ""]))
def test_any_count_reads_back_from_its_grouped_text(number, separator):
    assert count(f"{number:,}".replace(",", separator)) == number


@pytest.mark.parametrize(
    ("text", "option"), [(" BOTH ", "Both"), ("x", "X"), ("Ｂoth", "Both"), ("Alpha-Beta", "alphabeta")]
)
def test_reads_a_choice_in_any_case(text, option):
    assert as_choice(text, "Setting", ["X", "Both", "alphabeta"]) == option


@pytest.mark.parametrize("value", [None, "", "Neither", 0, True])
def test_lists_the_choices_when_given_another(value):
    with pytest.raises(Refusal, match="must be X, O or Both"):
        as_choice(value, "Computer", ["X", "O", "Both"])


@pytest.mark.parametrize(
    ("read", "is_allowed"),
    [
        (count, lambda number: type(number) is int and 1 <= number <= 10_000_000),
        (seconds, lambda number: 0.01 <= number <= 3600),
    ],
    ids=["count", "seconds"],
)
@given(value=st.none() | st.booleans() | st.floats() | st.text() | st.text("0123456789.,' ek+-"))
def test_any_value_is_read_within_bounds_or_refused_in_one_line(read, is_allowed, value):
    try:
        well_handled = is_allowed(read(value))
    except Refusal as refusal:
        well_handled = str(refusal).isprintable()
    assert well_handled

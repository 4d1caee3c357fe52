"""Numbers typed as text, in the spellings of many countries."""

from xl_ttt.rules.marks import is_invisible

_SPELLINGS = str.maketrans(
    {**dict.fromkeys("'’ʼ_٬", " "), "，": ",", "．": ".", "٫": ".", "＋": "+", "−": "-", "－": "-"}
)
_LONGEST = 100


def readings(text: str) -> list[float]:
    """What the text could mean: first with a decimal point, then with a decimal comma.

    Most text has one reading. "10.000" has two, 10 and 10000, and a word has none.
    """
    kept = "".join(character for character in text if character.isspace() or not is_invisible(character))
    spelling = " ".join(kept.translate(_SPELLINGS).lower().split())
    if len(spelling) > _LONGEST:
        return []
    if spelling.endswith("k"):
        spelling = f"{spelling[:-1].rstrip()}e3"
    found = (_read(spelling, point, group) for point, group in (".,", ",."))
    return list(dict.fromkeys(number for number in found if number is not None))


def _read(spelling: str, point: str, group: str) -> float | None:
    mantissa, e, exponent = spelling.partition("e")
    sign = mantissa[:1] if mantissa.startswith(("+", "-")) else ""
    whole, _, fraction = mantissa.removeprefix(sign).partition(point)
    groups = whole.split(group if group in whole else " ")
    # Scientific notation has no thousands, so 1.000E+04 can only be ten thousand.
    if len(groups) > 1 and (e or not _are_thousands(groups)):
        return None
    digits = "".join(groups)
    if not (digits + fraction).isdecimal():
        return None
    try:
        return float(f"{sign}{digits}.{fraction}{e}{exponent}")
    except ValueError:
        return None


def _are_thousands(groups: list[str]) -> bool:
    """As in 1,000,000, India's 10,00,000 or China's 100,0000."""
    first, *middle, last = groups
    if not first or first[0] == "0" or len(last) not in (3, 4) or len(first) > len(last):
        return False
    return {len(group) for group in middle} in (set(), {2}, {len(last)})

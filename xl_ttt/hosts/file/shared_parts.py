"""The parts that all sheets share: the table of strings, and the styles."""

import re
from array import array
from itertools import chain, islice

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.escape import unescape

from xl_ttt.game.values import joined_pairs
from xl_ttt.hosts.file.markup import Element, LazyList, Unusable, is_true

_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_EAST_ASIAN_DATES = {*range(27, 37), *range(50, 59)}  # built in, but unknown to openpyxl
_LONGEST_FORMAT = 255


def escaped(text: str) -> str:
    """Write the characters that XML cannot hold as Excel does, such as _x000D_."""
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def unescaped(text: str) -> str:
    # An emoji may be escaped as the two halves of its UTF-16 form.
    return joined_pairs(unescape(text))


def text_of(item: Element) -> str:
    """Plain or rich text, without the phonetic guide that Japanese Excel adds."""
    runs = [*item.iterfind("{*}t"), *item.iterfind("{*}r/{*}t")]
    return unescaped("".join(str(run.xpath("string()")) for run in runs))


class SharedStrings:
    """The text of cells, by index. It notes where each string starts, and parses only those asked for.

    Most strings may belong to a data sheet. Parsing them all would pass MAX_NODES at 250,000 strings, and
    iterparse takes several times as long as a whole move does this way.
    """

    def __init__(self, table: LazyList) -> None:
        self._table = table
        self._unseen = chain((tag.start() for tag in table.find("si")), [table.end])
        self._starts = array("I")

    def __getitem__(self, index: int) -> str:
        self._starts.extend(islice(self._unseen, max(0, index + 2 - len(self._starts))))
        if not 0 <= index < len(self._starts) - 1:
            raise Unusable("is damaged: a cell's text is missing")
        return text_of(self._table.parse(self._starts[index], self._starts[index + 1])[0])


class Styles:
    """Says whether a cell's style is a date's, and whether it is locked. An unknown style is the default."""

    def __init__(self, stylesheet: Element | None) -> None:
        self._formats = dict(BUILTIN_FORMATS) | dict.fromkeys(_EAST_ASIAN_DATES, "yyyy-mm-dd")
        self._styles: dict[int, Element] = {}
        if stylesheet is not None:
            self._styles = dict(enumerate(stylesheet.iterfind("{*}cellXfs/{*}xf")))
            for custom in stylesheet.iterfind("{*}numFmts/{*}numFmt"):
                code = custom.get("formatCode", "")[:_LONGEST_FORMAT]
                self._formats[int(custom.get("numFmtId", ""))] = code

    def is_date(self, index: int) -> bool:
        style = self._styles.get(index)
        return style is not None and is_date_format(self._formats.get(int(style.get("numFmtId", "0")), ""))

    def is_locked(self, index: int) -> bool:
        style = self._styles.get(index)
        protection = None if style is None else style.find("{*}protection")
        return protection is None or is_true(protection.get("locked", "1"))

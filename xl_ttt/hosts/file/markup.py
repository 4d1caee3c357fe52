"""Parsing the XML of an untrusted file: safely, and only as much of it as is needed."""

import codecs
import re
from collections.abc import Container, Iterator
from functools import cache
from operator import attrgetter
from xml.sax.saxutils import quoteattr

from lxml import etree

Element = etree._Element

# A tree takes 30 to 60 times the memory of its text, so the limit on a part's size is not enough.
MAX_NODES = 1_000_000

_ENCODING = re.compile(rb"""<\?xml[^>]*?encoding\s*=\s*["']([\w.-]+)""")
# Text that may look like a tag and is not: a comment, a CDATA section or a processing instruction.
_NOT_MARKUP = rb"!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:\]\]>|\Z)|\?.*?(?:\?>|\Z)"


class Unusable(Exception):
    """What is wrong with a file, as the rest of a sentence that starts with its name."""


def as_utf8(data: bytearray) -> bytearray:
    """Convert a part to UTF-8. Refuse a DTD, whose entities could expand without limit."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    else:
        declared = _ENCODING.match(data, 0, 200)
        encoding = codecs.lookup(declared[1].decode()).name if declared else "utf-8"
    if encoding != "utf-8":
        text = re.sub(r"\A<\?xml[^>]*>", "", data.decode(encoding))
        data = bytearray(text, "utf-8")
    if b"<!DOCTYPE" in data:
        raise Unusable("declares XML entities (a DTD), which no workbook does and which is unsafe to read")
    return data


def is_true(attribute: str | None) -> bool:
    return attribute in ("1", "true")


def sibling_tag(element: Element, name: str) -> str:
    """A tag in an element's namespace, which differs between Strict and ordinary files."""
    return etree.QName(etree.QName(element).namespace, name).text


def child(parent: Element, name: str, after: Container[str] = ()) -> Element:
    """The child of this name. If there is none, add one after the children that are named in `after`."""
    if (found := parent.find(f"{{*}}{name}")) is None:
        earlier = [other for other in parent.iterfind("*") if etree.QName(other).localname in after]
        found = etree.SubElement(parent, sibling_tag(parent, name))
        parent.insert(parent.index(earlier[-1]) + 1 if earlier else 0, found)
    return found


class SafeParser:
    """Parses the XML of one file, and refuses the file once the total passes MAX_NODES."""

    def __init__(self) -> None:
        self._nodes = 0
        self._parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, huge_tree=True)

    def count_nodes(self, nodes: int) -> None:
        self._nodes += nodes
        if self._nodes > MAX_NODES:
            raise Unusable(
                f"is too large: reading the game would take over {MAX_NODES:,} XML tags and attributes"
            )

    def parse(
        self, data: bytearray, *spans: tuple[int, int], within: tuple[bytes, bytes] = (b"", b"")
    ) -> Element:
        """Parse all of `data`, or these spans of it, between an opening and a closing tag."""
        spans = spans or ((0, len(data)),)
        self.count_nodes(sum(data.count(sign, *span) for span in spans for sign in (b"<", b"=")))
        view = memoryview(data)
        text = b"".join([within[0], *(view[start:end] for start, end in spans), within[1]])
        return etree.fromstring(text, self._parser)


class LazyList:
    """An element with very many children, such as a sheet's rows, each parsed only when it is wanted.

    Parsing a whole sheet takes about 650 bytes a cell, and would pass MAX_NODES at 200,000 cells.
    iterparse needs little memory, but it is no faster and cannot give back the other rows byte for byte.
    benchmarks/large_workbook.py measures both.

    A "<" in XML always opens a tag or one of _NOT_MARKUP, so a child can be found without parsing
    those before it.
    """

    def __init__(self, data: bytearray, name: str, parser: SafeParser) -> None:
        self.data = data
        self._parser = parser
        self._prefix, self.start, self.end = self._locate(name.encode())
        self.frame = parser.parse(data, (0, self.start), (self.end, len(data)))
        """The tree of the whole part, with this list left empty."""
        self.element = next(self.frame.iter(f"{{*}}{name}"))
        declarations = "".join(
            f" xmlns{':' + prefix if prefix else ''}={quoteattr(address)}"
            for prefix, address in self.element.nsmap.items()
        )
        self._scope = (f"<scope{declarations}>".encode(), b"</scope>")

    def find(self, name: str, start: int | None = None) -> Iterator[re.Match[bytes]]:
        """The opening tags whose name fits this pattern, from the list's start or from an offset."""
        pattern = re.escape(self._prefix) + name.encode() + rb"(?=[\s/>])[^<>]*"
        return _real_tags(self.data, pattern, self.start if start is None else start, self.end)

    def parse(self, start: int, end: int) -> Element:
        """The children between two offsets, inside a temporary parent that declares their namespaces."""
        return self._parser.parse(self.data, (start, end), within=self._scope)

    def _locate(self, name: bytes) -> tuple[bytes, int, int]:
        """The list's namespace prefix, and where its children start and end."""
        data = self.data
        self._parser.count_nodes(data.count(b"<", 0, data.find(name)))  # before a slow search through them
        opening = next(
            _real_tags(data, rb"((?:[\w.-]{1,64}:)?)%b(?=[\s/>])[^<>]*>" % name, 0, len(data)), None
        )
        if opening is None:
            raise Unusable(f"is damaged: a part has no {name.decode()}")
        prefix, start = bytes(opening[2]), opening.end()
        closing = b"</" + prefix + name
        if opening[0].endswith(b"/>"):
            data[start - 2 : start] = b">" + closing + b">"
            start -= 1
        return prefix, start, data.rindex(closing, start)


def contents(parent: Element) -> bytes:
    """The XML inside a parent from `LazyList.parse`, to put back in its list."""
    text = etree.tostring(parent, encoding="utf-8")
    return text[text.index(b">") + 1 : text.rindex(b"<")]


def attribute(tag: re.Match[bytes], name: str) -> str | None:
    found = _attribute_pattern(name).search(tag[0])
    return found[1].decode() if found else None


@cache
def _attribute_pattern(name: str) -> re.Pattern[bytes]:
    return re.compile(rb"""\s%b\s*=\s*["']([^"']*)""" % name.encode())


def _real_tags(data: bytearray, pattern: bytes, start: int, end: int) -> Iterator[re.Match[bytes]]:
    """The tags that fit a pattern, apart from any inside a comment or the like."""
    tags = re.compile(b"<(?:(%b)|%b)" % (pattern, _NOT_MARKUP), re.DOTALL)
    return filter(attrgetter("lastindex"), tags.finditer(data, start, end))

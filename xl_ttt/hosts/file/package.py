"""The zip file: reading a part within limits, and writing a copy in which a few parts differ."""

import copy
import math
import posixpath
import zipfile
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import BinaryIO, NamedTuple
from urllib.parse import unquote

from lxml import etree

from xl_ttt.hosts.file.formats import why_not_a_zip
from xl_ttt.hosts.file.markup import Element, Parser, Unusable, as_utf8
from xl_ttt.rules import quoted

MAX_PART_MEGABYTES = 256
_MAX_SCANNED_MEGABYTES = 16_384
_BLOCK = 1 << 20
_ENCRYPTED = 0x1


class Relationship(NamedTuple):
    kind: str
    """Such as "worksheet". The rest of the type's address differs between Strict and ordinary files."""
    part: str


class Package:
    """Part names ignore case, so here they are all in lower case."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        try:
            self._archive = zipfile.ZipFile(stream)
        except zipfile.BadZipFile:
            raise Unusable(why_not_a_zip(stream)) from None
        self.members = {_part_name(member.filename): member for member in self._archive.infolist()}
        self.parser = Parser()
        self._changed: dict[str, Iterable[bytes | memoryview]] = {}
        starts = sorted(member.header_offset for member in self._archive.infolist())
        self._ends = dict(pairwise([*starts, self._archive.start_dir]))
        if len(self._ends) < len(starts) or not all(0 <= start < end for start, end in self._ends.items()):
            raise Unusable("is damaged: its parts overlap, or lie outside the file")

    def read(self, part: str) -> bytearray:
        """A part's XML, as UTF-8."""
        return as_utf8(self.read_bytes(part))

    def read_bytes(self, part: str) -> bytearray:
        if part in self._changed:
            return bytearray().join(self._changed[part])
        data = bytearray()
        for block in self._blocks(part, MAX_PART_MEGABYTES):
            data += block
        return data

    def scan(self, part: str) -> Iterator[bytearray]:
        """A part's XML, in pieces if it is too large to hold. Each is cut just before a closing tag."""
        if part not in self.members or self.members[part].file_size <= MAX_PART_MEGABYTES << 20:
            yield self.read(part)
            return
        rest = bytearray()
        for block in self._blocks(part, _MAX_SCANNED_MEGABYTES):
            piece, closing, tail = (rest + block).rpartition(b"</")
            yield piece
            rest = (closing + tail)[-_BLOCK:]

    def _blocks(self, part: str, limit: int) -> Iterator[bytes]:
        member = self.members.get(part)
        if member is None:
            raise Unusable(f"is damaged: its part {quoted(part)} is missing")
        if member.flag_bits & _ENCRYPTED:
            raise Unusable("is encrypted: unpack it with its password first")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unusable("is compressed in a way that workbooks never are")
        if (megabytes := math.ceil(member.file_size / 2**20)) > limit:
            raise Unusable(
                f"is too large: its part {quoted(member.filename)} unpacks to {megabytes:,} MB, "
                f"and the limit is {limit:,} MB"
            )
        with self._archive.open(member) as source:
            # A block at a time, zipfile stops at the declared size even if that is a lie.
            while block := source.read(_BLOCK):
                yield block

    def write(self, name: str, *pieces: bytes | memoryview) -> None:
        """Add or replace a part in memory, ready for `save`."""
        self.members.setdefault(_part_name(name), zipfile.ZipInfo(name))
        self._changed[_part_name(name)] = pieces

    def write_tree(self, name: str, root: Element) -> None:
        self.write(name, etree.tostring(root.getroottree(), encoding="UTF-8", standalone=True))

    def tree(self, part: str) -> Element:
        return self.parser.parse(self.read(part))

    def relationships(self, part: str = "") -> dict[str, Relationship]:
        """What a part links to, by id. With no part, what the package itself links to."""
        folder, listing = posixpath.dirname(part), listing_of(part)
        if listing not in self.members:
            return {}
        return {
            link.get("Id", ""): Relationship(
                link.get("Type", "").rpartition("/")[2],
                _part_name(posixpath.join("/", folder, link.get("Target", ""))),
            )
            for link in self.tree(listing).iterfind("{*}Relationship")
        }

    def save(self, stream: BinaryIO) -> None:
        """Write every member in its order, and then the new ones."""
        replacements = {self.members[part]: pieces for part, pieces in self._changed.items()}
        with zipfile.ZipFile(stream, "w") as archive:
            archive.comment = self._archive.comment
            for member in dict.fromkeys([*self._archive.infolist(), *replacements]):
                if member in replacements:
                    _write_member(archive, member, replacements[member])
                else:
                    self._copy_member(archive, stream, member, self._ends[member.header_offset])

    def _copy_member(
        self, archive: zipfile.ZipFile, stream: BinaryIO, member: zipfile.ZipInfo, end: int
    ) -> None:
        """Copy a member still compressed. zipfile has no call for that, so we tell it what was added."""
        moved = copy.copy(member)
        moved.header_offset = stream.tell()
        self._stream.seek(member.header_offset)
        for start in range(member.header_offset, end, _BLOCK):
            stream.write(self._stream.read(min(_BLOCK, end - start)))
        archive.filelist.append(moved)
        archive.start_dir = stream.tell()


def listing_of(part: str) -> str:
    """The part that lists another's links."""
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _write_member(
    archive: zipfile.ZipFile, old: zipfile.ZipInfo, pieces: Iterable[bytes | memoryview]
) -> None:
    member = zipfile.ZipInfo(old.filename, old.date_time)
    member.compress_type = zipfile.ZIP_DEFLATED
    with archive.open(member, "w") as destination:
        for piece in pieces:
            destination.write(piece)


def _part_name(path: str) -> str:
    return posixpath.normpath(unquote(path).replace("\\", "/")).lstrip("/").lower()

"""A workbook's zip file: reading a part within limits, and writing a copy in which a few parts differ."""

import copy
import math
import posixpath
import zipfile
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import BinaryIO, NamedTuple
from urllib.parse import unquote

from lxml import etree

from xl_ttt.hosts.file.markup import Element, SafeParser, Unusable, as_utf8
from xl_ttt.rules import quoted

MAX_PART_MEGABYTES = 256
_MAX_SCANNED_MEGABYTES = 16_384
_BLOCK = 1 << 20
_ENCRYPTED = 0x1
_NOT_A_WORKBOOK = "is not an Excel workbook (.xlsx or .xlsm)"
_SAVE_AS = "save it as .xlsx or .xlsm"
_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")  # the container of .xls files, and of encrypted ones
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")


class Relationship(NamedTuple):
    kind: str
    """Such as "worksheet". The rest of the type's address differs between Strict and ordinary files."""
    part: str


class Package:
    """The files in the zip, which Office calls parts. Their names ignore case, and are lower case here."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        try:
            self._archive = zipfile.ZipFile(stream)
        except zipfile.BadZipFile:
            raise Unusable(_why_not_a_zip(stream)) from None
        self.members = {_part_name(member.filename): member for member in self._archive.infolist()}
        self.parser = SafeParser()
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

    def workbook(self) -> tuple[str, Element]:
        """The name and the tree of the main part. Any other kind of zip file is refused."""
        parts = [link.part for link in self.relationships().values() if link.kind == "officeDocument"]
        if parts and not parts[0].endswith(".bin"):
            if etree.QName(root := self.tree(parts[0])).localname == "workbook":
                return parts[0], root
        elif "xl/workbook.bin" in self.members:
            raise Unusable(f"is in the binary .xlsb format: {_SAVE_AS}")
        elif "mimetype" in self.members and "content.xml" in self.members:
            raise Unusable(f"is an OpenDocument file, such as .ods: {_SAVE_AS}")
        raise Unusable(_NOT_A_WORKBOOK)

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
        """Copy a member still compressed, so that a data sheet costs a move almost nothing.

        zipfile has no call for that, so this updates its directory by hand.
        """
        moved = copy.copy(member)
        moved.header_offset = stream.tell()
        self._stream.seek(member.header_offset)
        for start in range(member.header_offset, end, _BLOCK):
            stream.write(self._stream.read(min(_BLOCK, end - start)))
        archive.filelist.append(moved)
        archive.start_dir = stream.tell()


def listing_of(part: str) -> str:
    """The name of the .rels part that lists this part's relationships."""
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


def _why_not_a_zip(stream: BinaryIO) -> str:
    """What the file is instead, as a message for Unusable."""
    stream.seek(0)
    head = stream.read(_BLOCK)
    if not head:
        return "is empty"
    if head.startswith(b"PK"):
        return "is cut short or damaged: copy or download it again"
    if not head.startswith(_COMPOUND_FILE):
        return _NOT_A_WORKBOOK
    if _ENCRYPTED_STREAM in head + stream.read():  # the list of streams may lie anywhere
        return "is encrypted: remove its password in Excel, and save it"
    return f"is in the old .xls format: {_SAVE_AS}"

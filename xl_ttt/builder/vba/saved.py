"""The VBA inside a workbook or an add-in, as text."""

import re
import zlib
from collections.abc import Mapping
from pathlib import Path

from xl_ttt.builder.config import ON_PATH
from xl_ttt.builder.vba.binary import VbaFile
from xl_ttt.builder.vba.project import modules
from xl_ttt.hosts.bridge.wire import unescaped
from xl_ttt.hosts.file import open_workbook

PREFIX = "Ttt"
"""A public name of ours takes this prefix where the user's own code has the same name."""

# The fingerprints of the modules in tests/hosts/saved. Each release adds its own.
_RELEASED = {
    0xD835F49F, 0x477C3E28, 0x36268455, 0xD54CC6D8, 0x552BB9E3, 0x49D1CE45,
    0xAF198CD3, 0xE1E34853, 0x78BE493B, 0xD2B365E9, 0x1348C2E1, 0x94FFF2CC,
    0x7B568508, 0x56E7C6D5, 0xC503F8EE, 0xBADF7B97, 0x5E939009,
}  # fmt: skip


def read_modules(path: Path) -> dict[str, str]:
    """Each module's source by its name, or nothing if there is none that can be read."""
    try:
        with open_workbook(path) as host:
            links = host.package.relationships(host.part).values()
            [part] = (link.part for link in links if link.kind == "vbaProject")
            return dict(VbaFile(bytes(host.package.read_bytes(part))).sources)
    except Exception:  # a damaged file can fail in the zip, the container or the VBA reader
        return {}


def code_of(module: str) -> str:
    """What the editor shows: the source without its attributes."""
    lines = (line for line in re.split(r"\r\n?|\n", module) if not line.startswith("Attribute "))
    return "\r\n".join(lines).strip() + "\r\n"


def called(macros_module: str, name: str) -> str:
    """What a macro or a function of ours is called, given the text of a workbook's TttMacros."""
    has_prefix = re.search(rf"(?im)^Public (Sub|Function) {PREFIX}{name}\b", macros_module)
    return PREFIX + name if has_prefix else name


def default_python(modules: Mapping[str, str]) -> str:
    """The Python that our modules start if the sheet xlwings.conf names none."""
    source = "\n".join(modules.values())
    found = re.search(r'Const DEFAULT_PYTHON As String = "((?:[^"\\]|\\u[0-9A-F]{4})*)"', source)
    return unescaped(found[1]) if found else ON_PATH


def is_current(name: str, module: str) -> bool:
    return _fingerprint(module) == _fingerprint(modules()[name])


def is_as_released(name: str, module: str) -> bool:
    """Whether one of our modules is some release's, with no edit that an upgrade would lose."""
    return is_current(name, module) or _fingerprint(module) in _RELEASED


def _fingerprint(module: str) -> int:
    """A checksum that ignores what is no edit: case, spaces, the constants we fill in, and prefixes."""
    code = re.sub(r"(?im)^Private Const (DEFAULT_PYTHON|BUTTON_NAMES) .*", "", code_of(module))
    return zlib.crc32(re.sub(rf"\s|{PREFIX.casefold()}|(?<![/\w])vba\.\b", "", code.casefold()).encode())

"""Taking out the copies of a Python's path that a workbook keeps unasked. A path may name its user."""

import re

from xl_ttt.builder.editing.draft import Draft

_IN_A_MESSAGE = re.compile(rb"(\(it tried |xlwings cannot put )[^<]+?(\)\.| on a command line)")
_PYTHON = re.compile(rb"(?i)[\\/]python[\w.-]*(?=</)")
_BEFORE_A_STRING = re.compile(rb"(?=<(?:\w+:)?si[\s/>])")
_SHOWN = re.compile(rb"""t\s*=\s*["']s["'][^<]*(?:</?(?:\w+:)?f\b[^<]*)*<(?:\w+:)?v>\s*(\d+)""")


def forget_paths_in_messages(draft: Draft) -> None:
    """A status or a formula's saved value may say which Python failed. Call it before any sheet is read."""
    package = draft.package
    for part in draft.linked(draft.host.part, "sharedStrings", "worksheet"):
        if any(map(_IN_A_MESSAGE.search, package.scan(part))):
            package.write(part, _IN_A_MESSAGE.sub(rb"\1Python\2", package.read(part)))


def forget_old_pythons(draft: Draft) -> None:
    """A cell's old text stays in the table of shared strings. Blank each Python there that no cell shows."""
    for part in draft.linked(draft.host.part, "sharedStrings"):
        if not any(map(_PYTHON.search, draft.package.scan(part))):
            continue
        head, *strings = _BEFORE_A_STRING.split(draft.package.read(part))
        unused = {index for index, string in enumerate(strings) if _PYTHON.search(string)}
        for sheet in draft.host.sheet_names:
            for piece in draft.scan(sheet):
                unused.difference_update(map(int, _SHOWN.findall(piece)))
        for index in unused:
            strings[index] = re.sub(rb">[^<]+", b">", strings[index])
        if unused:
            draft.package.write(part, head, b"".join(strings))

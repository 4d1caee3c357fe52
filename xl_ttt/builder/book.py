"""XlsxWriter's workbook, with shapes for buttons, and conditional formats that outlast being saved as .ods.

On reopening an .ods file, Calc takes whatever a conditional format leaves unsaid from the default style, and
not from the cell, so a coloured mark would turn small and drop to the bottom. XlsxWriter can state neither
a font in such a format, since Excel takes no notice of it, nor an alignment in the default style.
"""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from io import BytesIO
from zipfile import ZipFile

from xlsxwriter import Workbook
from xlsxwriter.format import Format

from xl_ttt.sheet.actions import ACTIONS
from xl_ttt.sheet.names import PREFIX

_CREATED = datetime(2026, 1, 1, tzinfo=UTC)  # fixed, so that the same sources give the same file


class Book(Workbook):  # type: ignore[misc]
    def __init__(self, file: BytesIO) -> None:
        self._draft, self._file = BytesIO(), file
        # With its usual font of 11 points, Calc would draw every column a tenth wider than Excel does.
        super().__init__(self._draft, {"in_memory": True, "default_format_properties": {"font_size": 10}})
        self.set_properties({"title": "xl_ttt", "created": _CREATED})
        self.set_size(2000, 1100)

    def close(self) -> None:
        super().close()
        with ZipFile(self._draft) as draft, ZipFile(self._file, "w") as final:
            for member in draft.infolist():
                data = draft.read(member)
                if member.filename == "xl/styles.xml":
                    data = _with_full_styles(data.decode(), iter(self.dxf_formats)).encode()
                elif member.filename.startswith("xl/drawings/drawing"):
                    data = _with_buttons(data.decode(), has_macros=bool(self.vba_project)).encode()
                final.writestr(member, data)


def _with_buttons(drawing: str, *, has_macros: bool) -> str:
    """Turn text boxes into buttons, with the name, macro and round corners that XlsxWriter cannot give.

    Lite finds a button by its caption. Otherwise it is named after its macro, which `repair` relies on.
    """
    square = '<a:prstGeom prst="rect"><a:avLst/>'
    rounded = '<a:prstGeom prst="roundRect"><a:avLst><a:gd name="adj" fmla="val 12000"/></a:avLst>'
    for caption, macro, *_ in ACTIONS.values():
        runs, name = (f"[0]!{macro}", PREFIX + macro) if has_macros else ("", caption)
        drawing = re.sub(
            rf'macro=""([^>]*><xdr:nvSpPr><xdr:cNvPr id="\d+") name="[^"]*"( descr="{caption}".*?){square}',
            rf'macro="{runs}"\1 name="{name}"\2{rounded}',
            drawing,
        )
    return drawing


def _with_full_styles(styles: str, conditional: Iterator[Format]) -> str:
    """Give each conditional format a font, and the default style an alignment."""

    def with_font(dxf: re.Match[str]) -> str:
        look = next(conditional)  # Page.highlight gives each a font colour
        sized = dxf[0].replace("<color ", f'<sz val="{look.font_size}"/><color ', 1)
        return sized.replace("</font>", f'<name val="{look.font_name}"/></font>')

    centred = styles.replace("/></cellStyleXfs>", '><alignment vertical="center"/></xf></cellStyleXfs>')
    return re.sub("<dxf>.*?</dxf>", with_font, centred)

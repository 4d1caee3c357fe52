"""Workbooks with macros of their own, such as people bring to `xl-ttt add`."""

from tests.hosts.books import write_book
from xl_ttt.builder.vba.binary import VbaFile

# The VBA original's outline: one macro, which plays X and writes K6 and K8:K16.
OLD_ENGINE = """\
Option Base 1
Option Explicit

Sub MakeMove()
    Dim cell As Variant
    For Each cell In Range("Grid").Cells
        If cell.Value = "" Then
            cell.Value = "X"
            Range("k6") = Marked()
            Exit Sub
        End If
    Next
End Sub

Function Marked()
    Marked = "by the old code"
End Function
"""


def project_of(sheets, modules):
    """vbaProject.bin, from the code behind each sheet and the text of each plain module."""
    project = VbaFile()
    for name, code in sheets.items():
        project.add_sheet(name, crlf(code))
    for name, text in modules.items():
        header = "" if text.startswith("Attribute") else f'Attribute VB_Name = "{name}"\n'
        project.write(name, crlf(header + text))
    return project.to_bytes()


def crlf(text):
    return text.replace("\r\n", "\n").replace("\n", "\r\n")


def write_original(path, modules=None, behind="", macro="MakeMove", change=None):
    """A workbook like the VBA original, with O in the centre. `behind` is the code behind its sheet."""

    def lay_out(workbook, sheet):
        square = workbook.add_format({"border": 1, "align": "center", "valign": "vcenter", "font_size": 20})
        for row in range(3, 6):
            sheet.set_row(row, 36)
            sheet.write_row(row, 2, [None, "O" if row == 4 else None, None], square)
        sheet.write_row("J4", ["Simulations", 300])
        sheet.write_row("J6", ["Best move", 5])
        for number in range(1, 10):
            sheet.write_row(6 + number, 9, [number, 0.07])
        sheet.insert_button("G4", {"macro": macro, "caption": "Make Move", "width": 112, "height": 40})
        if change:
            change(workbook, sheet)

    def vba(code_names):
        sheets = dict.fromkeys(code_names, "") | {"Sheet1": behind}
        return project_of(sheets, {"Module1": OLD_ENGINE} if modules is None else modules)

    return write_book(path, "", {"Grid": "C4:E6", "NumSim": "K4"}, "Sheet1", lay_out, vba)

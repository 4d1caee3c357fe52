"""Mending a workbook that Calc saved. No cell is touched.

Calc leaves out the code names that tie each sheet to its VBA, so Excel would fire no event. It keeps
the modules, and nothing says whose each was. LibreOffice 7.4 also gives every form button the same id, so
that none is found on reopening, and its next save then leaves them out. So a copy is kept of each workbook
that goes to Calc, and the repair takes from it what is missing.
"""

import re
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from xml.sax.saxutils import quoteattr

from xl_ttt.builder.editing import buttons, macros
from xl_ttt.builder.editing.boards import grid_names
from xl_ttt.builder.editing.draft import Draft, editing
from xl_ttt.builder.editing.space import Space, controls_on, macro_of
from xl_ttt.builder.vba.project import WORKBOOK_MODULE, modules, sheet_events
from xl_ttt.builder.vba.saved import code_of, read_modules
from xl_ttt.builder.workbook import build
from xl_ttt.hosts.file import FileHost, open_workbook
from xl_ttt.rules import TIC_TAC_TOE, Refusal, Shape, listed, quoted
from xl_ttt.sheet.actions import ACTIONS
from xl_ttt.sheet.cells import Area, area_of
from xl_ttt.sheet.names import PREFIX

_NAMELESS = re.compile(rb'<v:shape id="shape_0"(?= type="#_x0000_t201")')
_ONLY_OURS = "Calc had dropped the buttons. Ours are back, but any of your own are lost from this file."
LAST_OPENED, EARLIER = "last-opened.xlsm", "earlier.xlsm"


def needs_repair(book: Path) -> bool:
    try:
        with open_workbook(book) as host:
            return is_cut_off(host) and macros.OFFERED_IN in read_modules(book)
    except Refusal:
        return False


def is_cut_off(host: FileHost) -> bool:
    return is_by_calc(host) and host.root.find("{*}workbookPr[@codeName]") is None


def is_by_calc(host: FileHost) -> bool:
    return host.root.find("{*}fileVersion[@appName='Calc']") is not None


def repair(book: Path, kept: Path | None = None) -> list[str]:
    """Repair the file in place, and return notes for the user. `kept` is the folder of its copies."""
    with editing(book, book, overwrite=True) as draft:
        return reconnect(draft, kept)


def reconnect(draft: Draft, kept: Path | None) -> list[str]:
    """`repair`, for a workbook that is being edited."""
    host, project = draft.host, draft.project
    for name, text in modules().items():
        # Calc drops our functions' descriptions, which a module that nobody has edited gets back.
        if code_of(project.sources.get(name, "")) == code_of(text):
            project.write(name, text)
    project.mend_workbook_module(WORKBOOK_MODULE)
    code = {name: code_of(project.sources[name]) for name in project.documents("worksheet")}
    if not code:
        return []

    boards = {area.sheet: area for name in grid_names(host) if (area := area_of(name.refers_to))}
    # A kept copy with a module that this workbook lacks is of another workbook that once had this path.
    if kept and not {macros.OFFERED_IN} <= read_modules(kept / LAST_OPENED).keys() <= project.sources.keys():
        kept = None
    data = (kept / LAST_OPENED).read_bytes() if kept else build(_shape_of(boards.get("Game")))
    before = Draft(FileHost(BytesIO(data), LAST_OPENED))
    usual = {name: title for title in before.host.sheet_names if (name := before.code_name(title))}
    code_names = _match(host.sheet_names, list(boards), usual, code)
    for title, code_name in code_names.items():
        draft.set_code_name(title, code_name)
    notes = [
        f"Calc forgot whose code {quoted(name)} is: paste it into its sheet's module."
        for name in sorted(code.keys() - code_names.values())
        if "Sub " in code[name].replace(sheet_events().strip(), "")
    ]

    for title in host.sheet_names:
        _mend_shapes(draft, title)
    found = _controls(draft)
    for title in found:
        _mend_buttons(draft, title)
    # Calc drops all the buttons or none. So if Make Move is still there, the others are too.
    is_intact = (
        any("MakeMove" in macro for held in found.values() for macro in held) if boards else bool(found)
    )
    if macros.our_modules(project) and not is_intact:
        old_titles = {title: title for title in host.sheet_names if kept and title in before.host.sheet_names}
        old_titles |= {title: usual[name] for title, name in code_names.items() if name in usual}
        for title in host.sheet_names:
            _restore_buttons(draft, title, before, old_titles.get(title), found.get(title, []))
        if _controls(draft) != found:
            notes.append("The buttons that Calc had dropped are back." if kept else _ONLY_OURS)
        if kept and (gone := [title for title in _controls(before) if title not in old_titles.values()]):
            notes.append(f"Those on {listed(gone)} are lost, since the sheet is gone or has another name.")
    if kept:
        notes.append(f"If anything else is missing, look for it in the earlier copy {kept / EARLIER}.")
    return notes


def _controls(draft: Draft) -> dict[str, list[str]]:
    """The macro of each button or other control, by sheet. It is "" for one that runs none."""
    found = {title: controls_on(draft, title) for title in draft.host.sheet_names}
    return {title: list(map(macro_of, controls)) for title, controls in found.items() if controls}


def _match(
    titles: list[str], games: list[str], usual: Mapping[str, str], code: Mapping[str, str]
) -> dict[str, str]:
    """Guess each sheet's module. One in doubt is left out, since code on the wrong sheet could do harm."""
    matched = {title: name for name, title in usual.items() if title in titles and name in code}
    spare = [name for name in dict.fromkeys([*usual, *code]) if name in code.keys() - matched.values()]

    # A game's sheet that was renamed or copied takes a module that plays a double-click.
    renamed = [title for title in titles if title in games and title not in matched]
    matched |= zip(renamed, [name for name in spare if "PlaySquare" in code[name]], strict=False)

    last_sheets, last_modules = set(titles) - matched.keys(), set(spare) - set(matched.values())
    if len(last_sheets) == len(last_modules) == 1:
        matched[last_sheets.pop()] = last_modules.pop()
    return matched


def _mend_shapes(draft: Draft, sheet: str) -> None:
    """Give our shape buttons their macros back. Calc drops those, but keeps the names that tell which."""
    ours = {PREFIX + action.macro: action.macro for action in ACTIONS.values()}
    for part in draft.linked(draft.host.part_of(sheet), "drawing"):
        drawing = draft.package.tree(part)
        for label in drawing.iterfind(".//{*}sp/{*}nvSpPr/{*}cNvPr"):
            shape = next(label.iterancestors("{*}sp"))
            if (macro := ours.get(label.get("name", ""))) and not shape.get("macro"):
                shape.set("macro", f"[0]!{macros.called(draft.project, macro)}")
                draft.package.write_tree(part, drawing)


def _mend_buttons(draft: Draft, sheet: str) -> None:
    """Give each form button the id by which its sheet refers to it, as Calc does after 7.4."""
    part = draft.legacy_drawing(sheet) or ""
    frame, vml = draft.frame_to_change(sheet), bytes(draft.package.read_bytes(part))
    for control in frame.iter("{*}control"):
        name, number = quoteattr(control.get("name", "")), control.get("shapeId")
        named = f'<v:shape id={name} o:spid="_x0000_s{number}"'
        if shape := _NAMELESS.search(vml):
            vml = vml[: shape.start()] + named.encode() + vml[shape.end() :]
    vml = re.sub(rb"<div>([^<]+)</div>", rb"<div><font>\1</font></div>", vml)
    # 7.4 runs a macro only if it is named as Excel names it, with [0]! for this workbook.
    draft.package.write(part, re.sub(rb"(<x:FmlaMacro>)(?=\w)", rb"\1[0]!", vml))
    for control in frame.iterfind(".//{*}controlPr[@macro]"):
        control.set("macro", re.sub(r"^(?=\w)", "[0]!", control.get("macro", "")))


def _restore_buttons(draft: Draft, sheet: str, before: Draft, like: str | None, present: list[str]) -> None:
    """Copy the buttons from the sheet `like` of `before`. If the layout has changed, place ours anew."""
    places = _places(draft.host, sheet)
    fits = like and controls_on(before, like) and _places(before.host, like).items() <= places.items()
    if like:
        ours = [] if fits else [macros.called(draft.project, action.macro) for action in ACTIONS.values()]
        buttons.copy_buttons(before, like, draft, sheet, but=[*present, *ours])
    for actions in () if fits else (buttons.PLAYING, [ACTIONS["run_lab"]]):
        if board := places.get(actions[0].panel.board.casefold()):
            board = board._replace(sheet=sheet)
            buttons.add_buttons(draft, Space(draft, board), board, actions)


def _places(host: FileHost, sheet: str) -> dict[str, Area]:
    """Where on a sheet each name points, whatever the sheet is called."""
    areas = ((name.name.casefold(), area_of(name.refers_to)) for name in host.names())
    return {name: area._replace(sheet="") for name, area in areas if area and area.sheet == sheet}


def _shape_of(board: Area | None) -> Shape:
    try:
        return Shape.of(board.rows, board.columns) if board else TIC_TAC_TOE
    except Refusal:
        return TIC_TAC_TOE

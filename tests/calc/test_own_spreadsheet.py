"""The manual's steps for adding the engine to a spreadsheet of Calc's own."""

from xml.sax.saxutils import escape
from zipfile import ZipFile

from tests.calc.starts import CountedPython
from tests.hosts.books import write_book
from xl_ttt.builder.vba.project import modules

FIRST_LINE = "Option VBASupport 1\n"
_LIBRARY = 'xmlns:library="http://openoffice.org/2000/library"'
_ON_PRESS = (
    '<office:event-listeners><script:event-listener script:language="ooo:script" '
    'script:event-name="form:performaction" xlink:type="simple" xlink:href="vnd.sun.star.script:'
    'Standard.TttMacros.MakeMove?language=Basic&amp;location=document"/></office:event-listeners>'
)


def add_modules(plain, path, python):
    """What Calc saves once the modules are in the Standard library and the button is assigned."""
    texts = modules(python)
    parts = {
        f"Basic/Standard/{name}.xml": '<script:module xmlns:script="http://openoffice.org/2000/script" '
        f'script:name="{name}" script:language="StarBasic">{escape(FIRST_LINE + text)}</script:module>'
        for name, text in texts.items()
    }
    listed = "".join(f'<library:element library:name="{name}"/>' for name in texts)
    parts["Basic/Standard/script-lb.xml"] = (
        f'<library:library {_LIBRARY} library:name="Standard">{listed}</library:library>'
    )
    parts["Basic/script-lc.xml"] = (
        f'<library:libraries {_LIBRARY}><library:library library:name="Standard"/></library:libraries>'
    )
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{name}" manifest:media-type="text/xml"/>' for name in parts
    )
    edits = {
        "META-INF/manifest.xml": ("</manifest:manifest>", entries),
        "content.xml": ("</form:button>", _ON_PRESS),
    }
    with ZipFile(plain) as source, ZipFile(path, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            if name in edits:
                end, added = edits[name]
                data = data.decode().replace(end, added + end)
            if name not in parts:
                target.writestr(name, data)
        for name, text in parts.items():
            target.writestr(name, text)
    return path


def test_the_button_the_double_click_and_the_formulas_work(calc, tmp_path):
    def add_button(_, sheet):
        sheet.insert_button("F5", {"caption": "Go"})

    python = CountedPython(tmp_path)
    calc.open(write_book(tmp_path / "plain.xlsx", change=add_button))
    calc.save_as(tmp_path / "plain.ods")
    calc.open(add_modules(tmp_path / "plain.ods", tmp_path / "mine.ods", str(python.path)))

    calc.click("Go")
    assert "X played" in calc.wait_for(lambda: calc.text("Status"))
    calc.enter("A8", "=MACROSON(NOW())")
    calc.enter("A9", "=GAMESTATUS(Grid)")
    assert calc.text("A9") == "O to move"
    calc.double_click("Grid", *divmod(calc.board().replace("/", "").index("."), 3))
    calc.wait_for(lambda: calc.board().count("X") == 2)

    calc.settle()
    starts = python.starts
    calc.enter("A10", "an edit that is no part of the game")
    calc.settle()
    assert (calc.text("A9"), python.starts) == ("O to move", starts)

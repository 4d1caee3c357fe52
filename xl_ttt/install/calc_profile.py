"""A LibreOffice profile of our own, with one Basic macro in it.

Started with it, LibreOffice runs apart from any that the user has open, and their settings are neither
read nor changed. The macro can do what the command line cannot, and this Python needs no `uno`.
"""

from pathlib import Path
from xml.sax.saxutils import escape

from xl_ttt.hosts.file import save_new
from xl_ttt.hosts.file.disk import make_folder
from xl_ttt.install.machine import Machine

RUN_MACRO = "macro:///Standard.Module1.Main"

_MODULE = """<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1"
 script:language="StarBasic">{}</script:module>"""
_LIBRARY = """<library:library xmlns:library="http://openoffice.org/2000/library" library:name="Standard"
 library:readonly="false" library:passwordprotected="false">{}</library:library>"""
_LIBRARIES = """<library:libraries xmlns:library="http://openoffice.org/2000/library">
<library:library library:name="Standard" library:link="false"/></library:libraries>"""
_ITEMS = '<oor:items xmlns:oor="http://openoffice.org/2001/registry">{}</oor:items>'
_ITEM = '<item oor:path="/org.openoffice.{}"><prop oor:name="{}"><value>{}</value></prop></item>'

_SETTINGS = (
    # Without this, LibreOffice takes the profile for new, and writes its own empty Module1 over ours.
    ("Setup/Office", "ooSetupInstCompleted", "true"),
    # These would each put a dialog or a banner between the player and the board.
    ("Setup/Product", "ooSetupLastVersion", "99.9"),
    ("Office.Common/Misc", "FirstRun", "false"),
    ("Office.Common/Misc", "ShowTipOfTheDay", "false"),
    ("Office.Common/Save/Document", "WarnAlienFormat", "false"),
    ("Office.Linguistic/SpellChecking", "IsSpellAuto", "false"),  # it underlines the settings' names
)


def libreoffice_with(machine: Machine, profile: Path) -> list[str]:
    """The start of a command."""
    return [str(machine.libreoffice), f"-env:UserInstallation={profile.as_uri()}"]


def write_profile(profile: Path, macro: str) -> None:
    """`macro` is LibreOffice Basic, and holds a Sub Main."""
    items = "".join(_ITEM.format(*setting) for setting in _SETTINGS)
    files = {
        "registrymodifications.xcu": _ITEMS.format(items),
        "basic/script.xlc": _LIBRARIES,
        "basic/dialog.xlc": _LIBRARIES,
        "basic/Standard/script.xlb": _LIBRARY.format('<library:element library:name="Module1"/>'),
        "basic/Standard/dialog.xlb": _LIBRARY.format(""),
        "basic/Standard/Module1.xba": _MODULE.format(escape(macro)),
    }
    make_folder(profile / "user" / "basic" / "Standard")
    for name, text in files.items():
        document = f'<?xml version="1.0" encoding="UTF-8"?>\n{text}'
        save_new(profile / "user" / name, document.encode(), overwrite=True)

"""Putting our modules beside someone's own VBA, so that both still work."""

import re
from collections.abc import Iterable, Mapping

from xl_ttt.builder.editing.draft import unused
from xl_ttt.builder.vba import saved
from xl_ttt.builder.vba.binary import VbaFile
from xl_ttt.builder.vba.project import MODULES, sheet_events
from xl_ttt.builder.vba.saved import PREFIX

MAKE_MOVE = "MakeMove"
OFFERED_IN = "TttMacros"  # the module of the macros and functions that users call
ANSWER_MOVE = "AnswerMove"
_PLAY_SQUARE = "PlaySquare"

_TEXT = r""""[^"\r\n]*"|'.*|\bRem\s.*"""  # a string or a comment
_OURS = rf"\b(?:{'|'.join(MODULES)})\."
_OWN_MAKE_MOVE = (
    rf"(?im)^([ \t]*(?:(?:Public|Private|Static) +)*Sub +){MAKE_MOVE}(?= *(?:\( *\))? *(?:[':]|\r?$))"
)
_SHORTCUT = r"(?im)^Attribute ({})(\.VB_ProcData\.VB_Invoke_Func .*\n)"
# The built-in VBA functions that our modules call, and that a user's public name could hide.
_BUILT_IN = (
    "AscW", "ChrW", "CreateObject", "Environ", "EOF", "Err", "FreeFile", "Hex", "IIf", "InStr", "InStrRev",
    "IsArray", "IsEmpty", "IsMissing", "IsNull", "IsObject", "Kill", "LCase", "Left", "Mid", "MsgBox",
    "Replace", "Right", "Shell", "Split", "Str", "Switch", "Timer", "Trim", "UCase", "Val", "VarType",
)  # fmt: skip
_EXCEL_ONLY = ("CreateObject", "Timer")  # Calc never runs the lines that call these
_PUBLIC = re.compile(
    r"(?im)^[ \t]*(?:Public +)?(?:Static +|Declare +(?:PtrSafe +)?)?"
    r"(?:Sub|Function|Property +\w+|Enum|Type) +(\w+)"
    r"|^[ \t]*(?:Public|Global) +(?:Const +(\w+)|(.*))"
)


def our_modules(project: VbaFile) -> dict[str, str]:
    return {name: project.sources[held] for name in MODULES if (held := project.find(name))}


def own_modules(sources: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in sources.items() if name.casefold() not in _folded(MODULES)}


def calls_xlwings(sources: Mapping[str, str]) -> bool:
    """Whether the user's own VBA calls xlwings."""
    return any(
        re.search(r"(?i)\b(RunPython|CallUDF)\b", _code(text)) for text in own_modules(sources).values()
    )


def _set_shortcuts(project: VbaFile, attributes: Mapping[str, str]) -> None:
    text = our_modules(project)[OFFERED_IN]
    for name, attribute in attributes.items():
        text = re.sub(
            rf"(?im)^Public Sub ({name})\(\)\r?\n",
            r"\g<0>Attribute \1" + attribute.replace("\\", r"\\"),
            text,
        )
    project.write(OFFERED_IN, text)


def public_names(texts: Iterable[str]) -> list[str]:
    """What these modules declare for the whole project, and perhaps a few words more."""
    return [
        name for text in texts for line in _PUBLIC.findall(_code(text)) for name in _words(" ".join(line))
    ]


def called(project: VbaFile, name: str) -> str:
    return saved.called(our_modules(project).get(OFFERED_IN, ""), name)


def qualified(project: VbaFile) -> list[str]:
    """The functions of VBA's that our modules must name in full, on lines that Calc runs."""
    code = "".join(our_modules(project).values())
    return [name for name in _BUILT_IN if name not in _EXCEL_ONLY and re.search(rf"\bVBA\.{name}\b", code)]


def _retire_make_move(project: VbaFile) -> dict[str, str]:
    """Rename the user's own MakeMove, so that whatever ran it runs ours. Return its new name by module."""
    own = own_modules(project.sources)
    if called(project, MAKE_MOVE) != MAKE_MOVE or project.find(MAKE_MOVE):
        return {}  # ours has a prefix already, or needs one because a module has that name
    homes = [
        name for name, text in own.items() if re.search(_OWN_MAKE_MOVE, text) and _runs_macros(project, name)
    ]
    kept = unused(f"Old{MAKE_MOVE}{{}}", {word.casefold() for text in own.values() for word in _words(text)})
    for name, text in own.items():
        if name in homes:
            text = re.sub(_OWN_MAKE_MOVE, rf"\1{kept}", text)
            text = re.sub(_SHORTCUT.format(MAKE_MOVE), "", text)  # the shortcut key passes to ours
            text = re.sub(rf"(?im)^Attribute {MAKE_MOVE}\.", f"Attribute {kept}.", text)
        for home in homes:
            qualifier = rf"{re.escape(home)}|Me" if home == name else re.escape(home)
            text = re.sub(rf"(?i)\b(?:{qualifier})\.{MAKE_MOVE}\b", f"{OFFERED_IN}.{MAKE_MOVE}", text)
        if text != own[name]:
            project.write(name, text)
    return dict.fromkeys(homes, kept)


def install(project: VbaFile, modules: Mapping[str, str], *, take_make_move: bool = False) -> dict[str, str]:
    """Write our modules, and keep the shortcut keys. A name that the user's code needs gets a prefix in ours.

    A public name is seen by the whole project, so ours would make the user's Sub NewGame ambiguous, and
    would take the place of their undeclared variable Answer. With `take_make_move`, their MakeMove is
    renamed instead, and the result is its new name by module.
    """
    shortcuts = re.findall(_SHORTCUT.format(r"\w+"), our_modules(project).get(OFFERED_IN, ""))
    shortcuts += re.findall(_SHORTCUT.format(MAKE_MOVE), "".join(own_modules(project.sources).values()))
    retired = _retire_make_move(project) if take_make_move else {}
    meaning_ours = {MAKE_MOVE.casefold()} if retired else set()
    before = _folded(public_names(our_modules(project).values()))
    own, offered = own_modules(project.sources), public_names([modules[OFFERED_IN]])
    declared = _folded([*own, *public_names(text for name, text in own.items() if project.is_standard(name))])
    used = {text: _folded(_words(_code(text))) - meaning_ours for text in own.values()}

    def clashes(name: str) -> bool:
        if (key := name.casefold()) in before or (PREFIX + name).casefold() in before:
            return key not in before  # an upgrade keeps the name that buttons and formulas call
        users = [text for text, words in used.items() if key in words]
        return key in declared or any(name not in offered or not _declares(text, name) for text in users)

    spelling = {name: PREFIX + name for name in public_names(modules.values()) if clashes(name)}
    spelling |= {name: f"VBA.{name}" for name in _BUILT_IN if name.casefold() in declared}
    for name, text in modules.items():
        project.write(name, _respelt(text, spelling))
    _set_shortcuts(project, dict(shortcuts))
    return retired


def add_double_click(project: VbaFile, module: str) -> str | None:
    """Add our handler to a sheet's module. If the user has one, return the line that it needs instead."""
    handler = sheet_events()[sheet_events().index("Private Sub") :]
    handler = handler.replace(_PLAY_SQUARE, called(project, _PLAY_SQUARE))
    text, listeners = project.sources[module], _listeners(project, module)
    call = handler.splitlines()[1].strip()
    if call.split()[0].casefold() in listeners.casefold():
        return None
    if re.search(r"(?i)\bSub +(Worksheet_|Workbook_Sheet)BeforeDoubleClick\b", listeners):
        return call
    project.write(module, f"{text}\r\n{handler}")
    return None


def own_handlers(project: VbaFile, module: str) -> list[str]:
    """The user's handlers that do something on a click or a change on this sheet, and do not yet call us."""
    code = _listeners(project, module)
    found = re.findall(
        r"(?is)\bSub +((?:Worksheet_|Workbook_Sheet)(?:Selection)?Change) *\(.*?\)(.*?)End +Sub", code
    )
    asks = any(
        ANSWER_MOVE.casefold() in _code(text).casefold() for text in own_modules(project.sources).values()
    )
    return [] if asks else [name for name, body in found if body.strip()]


def _listeners(project: VbaFile, module: str) -> str:
    """The code that can handle a sheet's events: that of its own module, and of the workbook's."""
    return "\n".join(_code(project.sources[name]) for name in [module, *project.documents("workbook")])


def _runs_macros(project: VbaFile, module: str) -> bool:
    """Whether a button can run a Sub in this module. It cannot in a class or a form."""
    documents = [*project.documents("worksheet"), *project.documents("workbook")]
    return project.is_standard(module) or module in documents


def _declares(text: str, name: str) -> bool:
    """Whether a module that uses this name has its own declaration of it, which hides ours."""
    keyword = "Dim|Static|Const|Private|Public|Sub|Function|ByVal|ByRef"
    declaration = rf"({keyword}) +{name}|{name}(\(.*?\))? +As|Option +Explicit"
    return bool(re.search(rf"(?i)\b({declaration})\b", _code(text)))


def _respelt(text: str, spelling: Mapping[str, str]) -> str:
    """Rename words in code. Strings, comments and members of other objects are left alone."""
    for old, new in spelling.items():
        text = re.sub(rf"({_OURS}){old}\b", rf"\g<1>{new}", text)
    return re.sub(rf"{_TEXT}|(?<![.\w])\w+", lambda found: spelling.get(found[0], found[0]), text)


def _code(text: str) -> str:
    return re.sub(_TEXT, "", text)


def _words(code: str) -> list[str]:
    return re.findall(r"(?<![.!\w])[^\W\d]\w*", code)


def _folded(names: Iterable[str]) -> set[str]:
    return {name.casefold() for name in names}

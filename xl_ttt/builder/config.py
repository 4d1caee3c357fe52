"""The hidden sheet that tells xlwings, and our own VBA, which Python to start."""

SHEET = "xlwings.conf"
WINDOWS_KEY = "INTERPRETER_WIN"
POSIX_KEY = "INTERPRETER_MAC"  # xlwings' name for it; Calc on Linux reads it too

# xlwings takes this one word to mean the Python on PATH. It would read "python3" as a file's path.
ON_PATH = "python"


def key_for(interpreter: str | None) -> str:
    return POSIX_KEY if interpreter and interpreter.startswith(("/", "$")) else WINDOWS_KEY


def config_rows(interpreter: str | None) -> list[tuple[str, str]]:
    """Columns A and B, from row 1, all as text. Without an interpreter, the workbook is portable."""
    pythons = {WINDOWS_KEY: ON_PATH, POSIX_KEY: ON_PATH, key_for(interpreter): interpreter or ON_PATH}
    return [
        *pythons.items(),
        # These overrule the user's own xlwings settings, which could start another Python or wait for one.
        ("USE UDF SERVER", "false"),
        ("SHOW CONSOLE", "false"),
        ("DEBUG UDFS", "false"),
        ("CONDA PATH", ""),
        ("CONDA ENV", ""),
    ]

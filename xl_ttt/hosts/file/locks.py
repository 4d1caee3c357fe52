"""Who else is using a file: a spreadsheet program, or another of our commands."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from xl_ttt.rules import Refusal

PATIENCE_SECONDS = 120
_POLL_SECONDS = 0.02


def refuse_if_open(path: Path) -> None:
    """Each program keeps a hidden file beside an open workbook, and its next save would undo our move."""
    for program, marker in (("Excel", f"~${path.name}"), ("LibreOffice Calc", f".~lock.{path.name}#")):
        if os.path.lexists(path.parent / marker):
            raise Refusal(
                f"{path.name} is open in {program}: close it first, or delete {marker} if a crash left that."
            )


def _busy(path: Path) -> Refusal:
    return Refusal(f"Another xl-ttt command is still using {path.name}: try again when it has ended.")


if sys.platform == "win32":

    @contextmanager
    def exclusive(path: Path) -> Iterator[None]:
        """Wait for our turn. Windows cannot replace an open file, so the lock is a file beside it."""
        from filelock import FileLock, Timeout

        try:
            with FileLock(path.with_name(f".{path.name}.lock"), timeout=PATIENCE_SECONDS):
                yield
        except Timeout:
            raise _busy(path) from None

else:
    import fcntl

    @contextmanager
    def exclusive(path: Path) -> Iterator[None]:
        """Wait for our turn. The lock is on the file itself, so even a kill leaves nothing behind."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while path.exists():
            with path.open("r+b") as held:
                # Whoever had the lock before us may have put a new file under this name.
                if _lock(held.fileno()) and os.path.samestat(os.fstat(held.fileno()), path.stat()):
                    yield
                    return
            if time.monotonic() > deadline:
                raise _busy(path)
            time.sleep(_POLL_SECONDS)
        yield

    def _lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except OSError:
            pass  # some network disks have no locks, and there the check before the rename must do
        return True

"""Replacing a file in one step, one command at a time."""

import errno
import os
import secrets
import shutil
import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from xl_ttt.hosts.file.locks import exclusive, refuse_if_open
from xl_ttt.rules import Refusal


@contextmanager
def replacing(path: Path, *, overwrite: bool = True) -> Iterator[Callable[[], BinaryIO]]:
    """Hold a file against other commands, and give a function that opens a draft of its new contents.

    The draft, if one was opened, takes the file's place when the block ends without an error.
    """
    target = Path(os.path.realpath(path))  # a symbolic link must stay a link
    try:
        _check_writable(path, target, overwrite)
        with exclusive(target), ExitStack() as cleanup:
            before = _version(target)
            draft = _Draft(target, cleanup)
            yield draft.open
            if draft.finish():
                # A search can take long enough for someone to open the file, or to save it.
                _check_writable(path, target, overwrite)
                if _version(target) != before:
                    raise Refusal(f"{path.name} was changed by another program just now: try again.")
                draft.publish(is_new=before is None)
    except OSError as error:
        raise Refusal(f"{path.name} could not be written: {reason_for(error)}.") from None


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"Files cannot be written to {folder}: {reason_for(error)}.") from None


def refuse_unless_file(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise Refusal(f"{path} is {'a folder' if path.is_dir() else 'a device or pipe'}, not a file.")


def reason_for(error: OSError) -> str:
    if error.errno == errno.ENOSPC:
        return "the disk is full"
    return (error.strerror or str(error)).rstrip(".").lower()


class _Draft:
    """A hidden file in the target's folder, since only there is a rename atomic."""

    def __init__(self, target: Path, cleanup: ExitStack) -> None:
        self._target = target
        self._cleanup = cleanup
        self._family = f".xl-ttt-{zlib.crc32(os.fsencode(target.name)):08x}"
        self._path = target.with_name(f"{self._family}-{secrets.token_hex(4)}.tmp")
        self._stream: BinaryIO | None = None

    def open(self) -> BinaryIO:
        self._remove_abandoned_drafts()
        self._cleanup.callback(self._path.unlink, missing_ok=True)
        self._stream = self._cleanup.enter_context(self._path.open("xb"))
        if self._target.exists():
            self._copy_permissions()
        return self._stream

    def finish(self) -> bool:
        """Put the draft safely on the disk. Say whether there is one."""
        if self._stream is None:
            return False
        self._stream.flush()
        os.fsync(self._stream.fileno())
        self._stream.close()
        return True

    def publish(self, *, is_new: bool) -> None:
        if is_new:
            try:
                return os.link(self._path, self._target)  # unlike a rename, this never overwrites
            except FileExistsError:
                raise
            except OSError:
                pass  # some disks, such as memory sticks, have no hard links
        return os.replace(self._path, self._target)

    def _copy_permissions(self) -> None:
        old = self._target.stat()
        if hasattr(os, "chown"):
            for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
                with suppress(OSError):  # only root may give a file away
                    os.chown(self._path, owner, group)
        with suppress(OSError):  # some disks have no permissions to set
            shutil.copystat(self._target, self._path)

    def _remove_abandoned_drafts(self) -> None:
        """A killed command leaves its draft behind. Any other is that of a rival, and only one can win."""
        for draft in self._target.parent.glob(f"{self._family}-*.tmp"):
            with suppress(OSError):
                draft.unlink()


def _check_writable(path: Path, target: Path, overwrite: bool) -> None:
    if not target.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent} for {path.name}.")
    if not os.access(target.parent, os.W_OK):
        raise Refusal(f"The folder of {path.name} is read-only: work in another.")
    if not target.exists():
        return
    refuse_unless_file(path)
    if not overwrite:
        raise Refusal(f"{path.name} already exists: choose another name, or add --force to replace it.")
    refuse_if_open(path)
    refuse_if_open(target)
    # The system lets root write anything, but a read-only file is meant to stay as it is.
    anyone_may_write = target.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)
    if not (anyone_may_write and os.access(target, os.W_OK)):
        raise Refusal(f"{path.name} is read-only: make it writable, or work on a copy.")


def _version(target: Path) -> tuple[int, int, int] | None:
    try:
        status = target.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns

from pathlib import Path

from tests.hosts.books import write_book
from xl_ttt.hosts.file import play_in_file
from xl_ttt.hosts.file.disk import is_blocked


def test_a_move_does_not_unblock_a_download(tmp_path):
    book, copy = write_book(tmp_path / "game.xlsx"), tmp_path / "next.xlsx"
    Path(f"{book}:Zone.Identifier").write_bytes(b"[ZoneTransfer]\r\nZoneId=3\r\n")
    play_in_file(book, output=copy)
    assert is_blocked(copy)

"""Version 1, spelt out. Saved workbooks send these requests for ever: never edit one to make it pass."""

import subprocess
import sys

import pytest

from xl_ttt.hosts.bridge.reply import reply_to
from xl_ttt.hosts.bridge.wire import escaped

COMMAND = [sys.executable, "-E", "-P", "-m", "xl_ttt.hosts.bridge"]


def request(*lines):
    """Fields are split by | here, for the eye, and by tabs on the wire."""
    return "\n".join(["xl_ttt|1", *lines, "end", ""]).replace("|", "\t").encode()


def ask(*lines):
    first, *reply, last, nothing = reply_to(request(*lines)).replace("\t", "|").split("\n")
    assert (first, last, nothing) == ("xl_ttt|1", "end", "")
    return reply


GAME = (
    r"name|Grid||='Jeu \u00E9t\u00E9'!$B$2:$D$4",
    r"cells|Jeu \u00E9t\u00E9|2|2|3|3|sX|s\u274C||sO|so||||",
    r"name|Status|Jeu \u00E9t\u00E9|='Jeu \u00E9t\u00E9'!$F$1",
    r"cells|Jeu \u00E9t\u00E9|1|6|1|1|",
    r"cells|Jeu \u00E9t\u00E9|6|11|11|1|||||||||||",
)
MAKE_MOVE = r"action|make_move|Jeu \u00E9t\u00E9|0|0"


def test_an_action_is_answered_with_writes_and_the_mark_comes_first():
    reply = ask(MAKE_MOVE, *GAME)
    assert reply[0] == r"write|Jeu \u00E9t\u00E9|2|4|1|1|sX"
    assert r"write|Jeu \u00E9t\u00E9|6|11|1|1|n3" in reply
    assert reply[-2].startswith(r"write|Jeu \u00E9t\u00E9|1|6|1|1|sX played")
    assert reply[-1].startswith(r'name|ttt_Written|Jeu \u00E9t\u00E9|="')


def test_an_action_may_name_the_cell_that_was_double_clicked():
    reply = ask(r"action|make_move|Jeu \u00E9t\u00E9|3|4", *GAME)
    assert reply[0] == r"write|Jeu \u00E9t\u00E9|3|4|1|1|sO"


@pytest.mark.parametrize("action", ["make_move", "new_game", "undo", "hint", "run_lab"])
def test_every_released_action_is_known(action):
    assert "upgrade" not in "".join(ask(MAKE_MOVE.replace("make_move", action), *GAME))


def test_all_the_missing_cells_are_asked_for_at_once():
    assert ask("action|make_move|Game|0|0", "name|Grid||=Game!$B$2:$D$4", "name|NumSim||=Other!$A$1") == [
        "read|Game|2|2|3|3",
        "read|Other|1|1|1|1",
        "read|Game|6|11|1|1",
        "read|Game|8|11|9|1",
    ]


def test_without_a_status_cell_the_reply_says_it():
    assert ask(MAKE_MOVE, *GAME[:2], GAME[4])[-1].startswith("say|X played square 3")


@pytest.mark.parametrize(
    ("flag", "complaint"), [("formula", "D2 holds a formula"), ("merged", "merged"), ("locked", "protected")]
)
def test_a_flagged_square_is_not_written(flag, complaint):
    status, _record = ask(MAKE_MOVE, *GAME, rf"{flag}|Jeu \u00E9t\u00E9|2|4|1|1")
    assert complaint in status


@pytest.mark.parametrize(
    ("call", "value"),
    [
        ("call|BESTMOVE|1|1|sXX./OO./...|1|1||1|1||1|1|", "value|1|1|n3"),
        ("call|BESTMOVE|3|3|sX|sX||sO|sO|||||1|1|n1.5E+003|1|1|sO|1|1|n3", "value|1|1|n6"),
        ("call|BESTMOVE|1|1|sXXX/OO./...", "value|1|1|"),
        ("call|BESTMOVE|1|1|sXXX/OOO/...", "value|1|1|b0"),
        ("call|WINRATES|1|1|sXOX/XOO/OX.", "value|3|3|||||||||n0.5"),
    ],
)
def test_a_call_is_answered_with_a_value(call, value):
    assert ask(call) == [value]


@pytest.mark.parametrize(
    ("field", "described"),
    [("e2042", "#N/A"), ("e2047", "an error value"), ("d", "a date"), ("b1", "TRUE"), ("n-.5", "-0.5")],
)
def test_each_type_of_value_arrives_as_what_it_is(field, described):
    (value,) = ask(f"call|GAMESTATUS|3|3|{field}|||||||||1|1|")
    assert described in value


def test_a_move_also_answers_the_formula_that_watches_the_board():
    reply = ask(
        MAKE_MOVE, *GAME, r"recent|GAMESTATUS|3|3|sX|s\u274C||sO|so|||||1|1|", "recent|BESTMOVE|1|1|s."
    )
    assert reply[-2] == r"call|GAMESTATUS|3|3|sX|s\u274C|sX|sO|so|||||1|1|"
    assert reply[-1:] == ask(reply[-2])
    assert sum(line.startswith("call") for line in reply) == 1


def game_field(*lines):
    return "s" + escaped("\n".join([*lines, ""]).replace("|", "\t"))


def test_a_formula_may_be_sent_a_game_in_place_of_its_board():
    game = game_field(
        "game|Game", "name|Grid||=Game!$B$2:$D$4", "name|Computer||=Game!$A$1", "cells|Game|1|1|1|1|sO"
    )
    assert ask(f"call|GAMESTATUS|1|1|{game}|1|1||1|1|") == ["value|1|1|sO to move"]
    assert ask(f"call|BESTMOVE|1|1|{game_field('game|Game', 'dance')}") == ["value|1|1|b0"]


def test_a_table_is_sent_like_a_name():
    assert "the table Prices" in ask(MAKE_MOVE, *GAME, r"table|Prices||='Jeu \u00E9t\u00E9'!$K$1:$L$20")[-2]


def test_only_a_request_that_allows_a_preview_gets_an_unfinished_reply():
    large = "action|make_move|Game|1|1", "name|Grid||=Game!$A$1:$D$4", "cells|Game|1|1|16|11" + "|" * 176
    mark, _record, last = ask(*large, "preview")
    assert (mark, last) == ("write|Game|1|1|1|1|sO", "unfinished")
    assert "X played" in ask(*large)[-1]


def test_once_the_cells_have_changed_only_the_status_is_written():
    status, _record = ask(MAKE_MOVE, *GAME, "changed")
    assert status.startswith(r"write|Jeu \u00E9t\u00E9|1|6|1|1|sThe sheet changed")


def test_a_check_names_what_xlwings_can_do_and_why():
    assert ask("check|python||Book1.xlsm|Game") == ["xlwings|", "say|The xlwings add-in is not loaded."]


def test_the_command_answers_from_file_to_file(tmp_path):
    asked, answered = tmp_path / "a request é", tmp_path / "a reply"
    asked.write_bytes(request("call|BESTMOVE|1|1|sXX./OO./...").replace(b"\n", b"\r\n"))
    (tmp_path / "random.py").write_text("raise SystemExit('a stray module was imported')")
    subprocess.run([*COMMAND, asked, answered], check=True, cwd=tmp_path)
    assert answered.read_text() == "xl_ttt\t1\nvalue\t1\t1\tn3\nend\n"


def test_the_command_answers_from_pipe_to_pipe():
    reply = subprocess.check_output(COMMAND, input=request("call|BESTMOVE|1|1|sXX./OO./..."))
    assert reply == b"xl_ttt\t1\nvalue\t1\t1\tn3\nend\n"


def test_a_missing_request_file_gets_one_line(tmp_path):
    done = subprocess.run([*COMMAND, tmp_path / "gone", tmp_path / "reply"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)


def test_a_click_imports_none_of_the_slow_parts_of_the_standard_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:]],
        input=request(MAKE_MOVE, *GAME),
        capture_output=True,
    )
    imported = [line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()]
    ours = set(imported[imported.index("site") :])
    assert "xl_ttt.sheet.actions" in ours
    assert not ours & {"dataclasses", "datetime", "inspect", "json", "pathlib", "subprocess", "traceback"}

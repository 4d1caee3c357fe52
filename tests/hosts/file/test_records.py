from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sgfmill import sgf as go

from xl_ttt.game.log import Game
from xl_ttt.hosts.file import play_in_file
from xl_ttt.hosts.file.records import GameRecord, game_of, new_record
from xl_ttt.rules import RULES, Position, Refusal, Shape, sgf
from xl_ttt.rules.rule_names import RULE_NUMBERS

GOMOCUP = (
    "Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n9,7,3250\r\n1,15,16\r\nA.zip\r\nB.zip\r\n-1\r\n1,Freestyle15\r\n"
)
ANNOTATED = "(;FF[4]GM[4]SZ[15]PB[Zoë];B[hh]C[a ;W[aa\\] trap](;W[ig];B[ao])(;W[bb]))"


def record(folder, name, text, **options):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return GameRecord.read(path, **options)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("game.psq", GOMOCUP),
        ("game.psq", GOMOCUP.replace("A.zip", "1.2 beta").replace("B.zip", "2.0")),
        ("GAME.PSQ", "\ufeff\nPiskvorky 15x15, 0:0, 0\n\n8, 8\n9,7,0\n1,15,0"),
        ("game.sgf", ANNOTATED),
        ("game.sgf", "(;GM[1]SZ[15]KM[0.0];B[hh];W[ig];B[ao])"),
        ("game.sgf", "(;GM[5]5A[gg][ii]KM[5.5];B[hh];W[ig];B[ao];)"),
        ("game.sgf", "(;GM[4]RU[Japanese]CA[ANSI];B[hh];W[ig];B[ao])"),
        ("game.sgf", "(;GM[4]CA[UTF-8];B[hh]C[花月];W[ig];B[ao])".encode("gbk")),
        ("game.sgf", "(;GM[4]CA[GB2312];B[hh]C[花];W[ig];B[ao])"),
        ("game.sgf", ANNOTATED.encode("latin-1")),
        ("game.sgf", "\ufeff(\n;GaMe[4]\n;B [hh]\n;W[IG]\n;B[ao]\n)\n"),
    ],
)
def test_both_formats_count_rows_from_the_top(tmp_path, name, text):
    game = record(tmp_path, name, text).game
    assert game.position == Position.read("h8i9a1")
    assert [move.square for move in game.log] == [113, 99, 211]


@pytest.mark.parametrize(
    ("name", "text"), [("a.psq", "Piskvorky 4x3, 0:0, 1\n4,1,0"), ("a.sgf", "(;SZ[4:3];W[da])")]
)
def test_sizes_are_columns_first_and_either_side_may_open(tmp_path, name, text):
    assert record(tmp_path, name, text).game.position.text == "...O/..../...."


def test_stones_may_be_set_up_before_the_moves(tmp_path):
    game = record(tmp_path, "a.sgf", "(;GM[4]SZ[4]AB[aa:ba]AW[cc][dd]PL[W];W[ab])").game
    assert (game.position.text, [move.by for move in game.log].count("set up")) == ("XX../O.../..O./...O", 4)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.psq", "", "does not begin as a .psq game does"),
        ("a.psq", "Piskvorky 40x40, 0:0, 0", "3 to 20 rows"),
        ("a.psq", "Piskvorky 15x15, 0:0, 0\n8,8,0\n0,3,0", "line 3 is off the board"),
        ("a.psq", "Piskvorky 15x15, 0:0, 0\n8,8,0\n9,", "line 3 is not a move"),
        ("a.psq", "Piskvorky 15x15, 0:0, 0\n8;8;0", "line 2 is not a move"),
        ("a.psq", "Piskvorky 15x15, 0:0, 0\nh8\n9,9,0", "line 2 is not a move"),
        ("a.psq", "Piskvorky 15x15, 0:0, 0\n8,8,0\n8,8,0\n1,1,0", "at move 2, square h8 is already taken"),
        ("a.sgf", "(;GM[4];B[hh];W[i", "cut short"),
        ("a.sgf", "(;GM[1]SZ[19];B[dd])", "a record of Go"),
        ("a.sgf", "(;FF[4]SZ[19]KM[0];B[qd])", "a record of Go"),
        ("a.sgf", "(;SZ[9];B[dd])", "a record of Go"),
        ("a.sgf", "(;GM[1];B[dd])", "a record of Go"),
        ("a.sgf", "(;GM[1]SZ[15]KM[6.5];B[dd])", "a record of Go"),
        ("a.sgf", "(;SZ[19]RU[Japanese];B[dd])", "a record of Go"),
        ("a.sgf", "(;GM[11]SZ[11];B[dd])", "another game"),
        ("a.sgf", "(;GM[4];B[hh])(;GM[4])", "holds 2 games, so pick one"),
        ("a.sgf", "(;GM[4];B[hh];W[hi]C[成功];B[ii])".encode("big5"), "name the file's encoding"),
        ("a.sgf", "(;GM[4];B[hh])".encode("utf-16"), "UTF-16"),
        ("a.psq", GOMOCUP.encode("utf-16"), "UTF-16"),
        pytest.param("a.sgf", f"({';' * 4_900_000})", "over 300,000 nodes", id="nodes"),
        pytest.param("a.psq", GOMOCUP + "1,1\n" * 30_000, "too large", id="lines"),
        ("a.sgf", "(;GM[4];B[hh];B[ii])", "move 2 is out of turn"),
        ("a.sgf", "(;GM[4];B[hh];W[tt];B[ii])", "move 2 is a pass"),
        ("a.sgf", "(;GM[4];B[hp])", '"hp" is not on a 15x15 board'),
        ("a.sgf", "(;GM[4];B[hh];AW[aa])", "sets up stones after move 1"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(tmp_path, name, text, cause):
    with pytest.raises(Refusal, match=f"Cannot read {name}: .*{cause}"):
        record(tmp_path, name, text)


@pytest.mark.parametrize(
    ("name", "text", "rule"),
    [
        ("a.psq", GOMOCUP.replace("Freestyle15", "Renju"), "renju"),
        ("a.psq", GOMOCUP.replace("Freestyle15", "Standard2"), "standard"),
        (
            "a.psq",
            GOMOCUP.replace("Freestyle15", "Fastgame").replace("A.zip", "renjusolver.zip"),
            "freestyle",
        ),
        ("a.sgf", "(;GM[4]RU[0])", "freestyle"),
        ("a.sgf", "(;GM[4]RU[1])", "standard"),
        ("a.sgf", "(;GM[4]RU[4])", "renju"),
        ("a.sgf", "(;GM[4]RU[Standard Gomoku])", "standard"),
        ("a.sgf", "(;GM[4]RU[Gomoku])", "freestyle"),
        ("a.sgf", "(;GM[4]RU[Soosõrv-8])", "renju"),
        ("a.sgf", "(;GM[1]SZ[19]KM[7.5]RU[RENJU])", "renju"),
        ("a.sgf", "(;GM[5]GN[One-Other(B) : RIF rule])", "renju"),
    ],
)
def test_the_rule_is_the_files_own_unless_another_is_given(tmp_path, name, text, rule):
    assert record(tmp_path, name, text).game.position.rule == rule
    assert record(tmp_path, name, text, rule="Standard").game.position.rule == "standard"


@pytest.mark.parametrize(
    ("name", "text", "rule"),
    [
        ("a.psq", GOMOCUP.replace("Freestyle15", "Caro"), "Caro"),
        ("a.sgf", "(;GM[4]RU[9])", "Caro"),
        ("a.sgf", "(;GM[4]RU[2])", "continuous"),
        ("a.sgf", "(;GM[4]RU[Pente])", "Pente"),
    ],
)
def test_a_rule_that_is_not_played_is_refused_by_name_unless_another_is_given(tmp_path, name, text, rule):
    with pytest.raises(Refusal, match=f"its rule is .*{rule}.*--rule"):
        record(tmp_path, name, text)
    assert record(tmp_path, name, text, rule="freestyle").game.position.rule == "freestyle"


def test_a_game_of_standard_goes_on_after_six_in_a_row(tmp_path):
    six = "(;GM[4]RU[1];B[ch];W[ao];B[dh];W[am];B[eh];W[ak];B[gh];W[ai];B[hh];W[ag];B[fh];W[bn])"
    position = record(tmp_path, "a.sgf", six).game.position
    assert (position.finished, position.player) == (False, "X")
    assert record(tmp_path, "a.sgf", six, rule="freestyle").game.position.winner == "X"
    with pytest.raises(Refusal, match="after the overline at move 11, so give the rule"):
        record(tmp_path, "a.sgf", six.replace("RU[1]", ""))


def test_whoever_opens_a_psq_game_of_renju_is_x(tmp_path):
    assert record(tmp_path, "a.psq", "Piskvorky 15x15, 0:0, 1\n8,8,0\n1,Renju").game.log[0].player == "X"


@pytest.mark.parametrize(
    ("name", "text", "legal", "ending"),
    [
        (
            "a.psq",
            GOMOCUP.replace("1,15,16", "8,8,0"),
            2,
            "X lost at move 3 by playing h8, which was already taken.",
        ),
        (
            "a.sgf",
            "(;RU[4];B[fh];W[aa];B[gh];W[ac];B[hf];W[ae];B[hg];W[ag];B[hh])",
            8,
            "X lost at move 9 by a forbidden move. "
            "Renju forbids X to play h8, which would make a double three.",
        ),
    ],
)
def test_a_game_lost_by_an_illegal_move_is_read_up_to_it(tmp_path, name, text, legal, ending):
    read = record(tmp_path, name, text)
    assert (len(read.game.log), read.ending) == (legal, ending)


@pytest.mark.parametrize(("charset", "comment"), [("Big5", "成功"), ("Shift_JIS", "表"), ("GBK", "乗")])
def test_a_character_that_ends_in_a_backslashs_byte_loses_no_move(tmp_path, charset, comment):
    assert comment.encode(charset).endswith(b"\\")
    text = f"(;GM[4]CA[{charset}];B[hh];W[hi];B[ii]C[{comment}];W[jj])"
    old = record(tmp_path, "a.sgf", text.encode(charset))
    saved = old.with_new_moves(old.game.play(1, "computer"), tmp_path / "a.sgf")
    assert saved.decode(charset) == text.replace("W[jj]", "W[jj];B[aa]")


def test_one_of_several_games_is_picked_and_the_others_are_kept(tmp_path):
    text = "(;GM[4];B[hh])\n(;GM[4];B[gg])\n(;5A[aa]GM[5])\n"
    second = record(tmp_path, "a.sgf", text, number=2, rule="renju")
    saved = second.with_new_moves(second.game.play(1, "computer"), tmp_path / "a.sgf")
    assert saved.decode() == text.replace(";B[gg]", "RU[Renju];B[gg];W[aa]")
    for number in (0, 4):
        with pytest.raises(Refusal, match=f"holds 3 games, so there is no game {number}"):
            record(tmp_path, "a.sgf", text, number=number)


@given(
    st.sampled_from([("a.psq", rule) for rule in RULE_NUMBERS] + [("a.sgf", rule) for rule in RULES]),
    st.integers(5, 20),
    st.integers(5, 20),
    st.sampled_from("XO"),
    st.lists(st.integers(0, 399), max_size=7),
)
def test_a_written_game_reads_back(tmp_path_factory, kind, rows, columns, opener, picks):
    (name, rule), folder = kind, tmp_path_factory.getbasetemp()
    start = position = Position.empty(
        f"{rows}x{columns}", "X" if kind == ("a.psq", "renju") else opener, rule
    )
    squares = []
    for pick in picks:
        legal = position.legal_squares
        squares.append(legal[pick % len(legal)])
        position = position.play(squares[-1])
    game = game_of(start, squares)
    assert record(folder, name, new_record(game, folder / name)).game == game


def test_another_reader_finds_the_stones_where_we_put_them(tmp_path):
    data = new_record(game_of(Position.empty(Shape.of(15, 15)), [113, 99, 211]), tmp_path / "a.sgf")
    _, *nodes = go.Sgf_game.from_bytes(data).get_main_sequence()
    assert [node.get_move() for node in nodes] == [("b", (7, 7)), ("w", (8, 8)), ("b", (0, 0))]


@given(st.integers(0, 2**32))
def test_the_main_line_is_the_one_that_another_reader_finds(seed):
    rng, game = Random(seed), go.Sgf_game(15)
    nodes = [game.get_root()]
    for _ in range(12):
        nodes.append(rng.choice(nodes[-3:]).new_child())
        nodes[-1].set_move(rng.choice("bw"), (rng.randrange(15), rng.randrange(15)))
        nodes[-1].set("C", "".join(rng.choices("[]();\\ B\né", k=6)))
    theirs = [node.get_raw_property_map() for node in game.get_main_sequence()]
    (ours,) = sgf.games(game.serialise().decode())
    assert ours.nodes == [{name: [each.decode() for each in node[name]] for name in node} for node in theirs]


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        (Position.read("XO../..../..../...X", win_length=3), "say that 3 in a line win"),
        (Position.read("h8", win_length=4, rule="standard"), "say that 4 in a line win"),
        (Position.read("44", rule="gravity"), "hold a game with gravity"),
        (Position.read("4453", rule="gravity", win_length=5), "hold a game with gravity"),
        (Position.empty(15, "O", "renju"), "say that O opens"),
        (Position.read("XXX/OO./..."), "hold these marks"),
    ],
)
def test_what_psq_cannot_hold_is_refused_and_sgf_holds_it(tmp_path, position, cause):
    game = Game.set_up(position)
    assert record(tmp_path, "a.sgf", new_record(game, tmp_path / "a.sgf")).game == game
    with pytest.raises(Refusal, match=f"cannot {cause}.*write a .sgf file"):
        new_record(game, tmp_path / "a.psq")


def test_psq_holds_set_up_marks_that_have_only_one_order(tmp_path):
    position = Position.read("XO./.../...", "O")
    read = record(tmp_path, "a.psq", new_record(Game.set_up(position), tmp_path / "a.psq")).game
    assert (read.position, [move.square for move in read.log]) == (position, [2, 1])


@pytest.mark.parametrize(
    ("name", "before", "added", "after"),
    [
        ("a.psq", b"\xef\xbb\xbfPiskvorky 15x15, 0:0, 0\r\n\n8, 8", b"\r\n1,1,0", b"\nZo\xeb.zip \r-1"),
        ("a.psq", b"Piskvorky 15x15, 0:0, 0\n8,8,0", b"\n1,1,0", b""),
        ("a.sgf", "Zoë [club :)\r\n( ;SZ[15] GaMe[4]\r\n;B[hh]C[:) \\] (;]".encode(), b";W[aa]", b")\r\nBye"),
        ("a.sgf", b"(;GM[4]PB[Zo\xeb];B[hh](;W[ig]C[\xe6\x88];B[ao]", b";W[aa]", b")(;W[bb]))"),
        ("a.sgf", b"(;GM[5]5A[gg];B[hh]", b";W[aa]", b")"),
        # Two codes for one sign.
        ("a.sgf", b"(;GM[4]CA[cp932]C[\x87\x90\x95\\];B[hh]", b";W[aa]", b")\x87\x90"),
        ("a.sgf", b"(;GM[4]CA[iso2022_jp]C[\x1b$B$)\x1b(J\x1b(B];B[hh]", b";W[aa]", b")"),
    ],
)
def test_a_new_move_leaves_every_other_byte(tmp_path, name, before, added, after):
    old = record(tmp_path, name, before + after)
    assert old.with_new_moves(old.game.play(1, "computer"), tmp_path / name) == before + added + after


def test_another_rule_replaces_that_of_the_chosen_game_alone(tmp_path):
    text = "(;RU[1]5A[aa])one (;RUles [Caro]C[é RU[1\\]]\n;B[hh])two"
    old = record(tmp_path, "a.sgf", text, number=2, rule="renju")
    saved = old.with_new_moves(old.game.play(1, "computer"), tmp_path / "a.sgf")
    assert saved.decode() == "(;RU[1]5A[aa])one (;C[é RU[1\\]]\nRU[Renju];B[hh];W[aa])two"


@pytest.mark.parametrize(
    ("name", "text", "status"),
    [
        ("a.sgf", "Notes\n(;GM[4]SZ[4]RE[B+R];B[bb])\nMore", "X won by resignation."),
        ("a.sgf", "(;GM[4]SZ[4];B[bb]RE[W+Time])", "O won on time."),
        ("a.sgf", "(;GM[4]SZ[4]RE[Draw];B[bb])", 'The game ended with the result "Draw".'),
        ("a.sgf", "(;GM[4]SZ[3]RE[B+1];B[aa];W[ab];B[ba];W[bb];B[ca])", "X wins."),
        ("a.psq", GOMOCUP, 'The game ended with the result "1,Freestyle15".'),
        ("a.psq", "Piskvorky 4x4, 0:0, 0\n1,1,0\nA\nB\n15\n", 'The game ended with the result "15".'),
    ],
)
def test_a_game_that_has_a_result_is_not_played_on(tmp_path, name, text, status):
    record(tmp_path, name, text)
    assert play_in_file(tmp_path / name, square=8).status == status
    assert (tmp_path / name).read_bytes() == text.encode()


@pytest.mark.parametrize("result", ["", "?", "Void"])
def test_a_result_that_says_nothing_ends_no_game(tmp_path, result):
    assert record(tmp_path, "a.sgf", f"(;GM[4]RE[{result}];B[bb])").ending == ""


def test_moves_at_once_in_one_file_are_all_kept(tmp_path):
    record(tmp_path, "a.sgf", "(;GM[4]SZ[3];B[bb])(;GM[4]SZ[3];B[cc])", number=1)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: play_in_file(tmp_path / "a.sgf", number=number), [1, 2, 1, 2]))
    assert [len(GameRecord.read(tmp_path / "a.sgf", number=number).game.log) for number in (1, 2)] == [3, 3]


def test_a_comment_that_is_saved_during_the_search_is_kept(tmp_path):
    path, theirs = tmp_path / "a.sgf", "(;GM[4]SZ[3];B[bb]C[Mine])"
    path.write_text("(;GM[4]SZ[3];B[bb])")
    with pytest.raises(Refusal, match="changed by another program"):
        play_in_file(path, progress=lambda *_: path.write_text(theirs))
    assert (path.read_text(), list(tmp_path.iterdir())) == (theirs, [path])


@pytest.mark.parametrize(("square", "sides"), [(None, "O"), (5, "XO")])
def test_the_computers_side_decides_who_opens_an_empty_sgf_game(tmp_path, square, sides):
    record(tmp_path, "a.sgf", "(;GM[4]SZ[3])")
    play_in_file(tmp_path / "a.sgf", player="o", square=square)
    assert "".join(move.player for move in GameRecord.read(tmp_path / "a.sgf").game.log) == sides


@pytest.mark.parametrize(
    ("name", "text", "square", "player"),
    [
        ("a.sgf", "(;GM[4];W[hh])", None, "O"),
        ("a.sgf", "(;GM[4];W[hh])", "a1", "X"),
        ("a.sgf", "(;GM[4]RU[Renju])", None, "O"),
        ("a.psq", "Piskvorky 15x15, 0:0, 0", None, "O"),
    ],
)
def test_the_computer_does_not_play_out_of_turn(tmp_path, name, text, square, player):
    record(tmp_path, name, text)
    with pytest.raises(Refusal, match="It is X's turn in this game, not O's"):
        play_in_file(tmp_path / name, square=square, player=player)
    assert (tmp_path / name).read_text() == text

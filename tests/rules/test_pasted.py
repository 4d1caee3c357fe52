"""Games and boards in the forms in which other programs and sites give them."""

from random import Random

import pytest

from xl_ttt import analyse
from xl_ttt.hosts.web.api import answer
from xl_ttt.hosts.web.link import Link
from xl_ttt.rules import Position, Refusal, read_moves, shape_of
from xl_ttt.sheet.functions import game_status

FOUR = Position.empty(rule="gravity").play_all([39, 32, 40, 38])  # columns 4453
FIVE = Position.empty(15).play_all([113, 99, 85])  # h8 i9 j10
WON = "a1o1a2o2a3o3a4o4a5"


def drawn(spelling, between="", ending="\n"):
    marks = dict(zip(".XO", spelling, strict=True))
    return ending.join(between.join(marks[mark] for mark in row) for row in FOUR.rows)


def test_a_solvers_score_is_never_a_move():
    rng, start = Random(0), Position.empty(rule="gravity")
    for _ in range(40):
        position, columns, squares = start, "", []
        while not position.finished:
            for score in (rng.randint(1, 7), *rng.sample(range(-18, 19), 3)) if len(squares) > 2 else ():
                assert read_moves(f"{columns} {score}", start.shape) == squares
            squares.append(rng.choice(position.legal_squares))
            position, columns = position.play(squares[-1]), columns + start.shape.short_name(squares[-1])


@pytest.mark.parametrize("score", range(-18, 19))
def test_after_two_columns_a_score_is_left_out_or_refused_but_never_played(score):
    if 11 <= score <= 17:  # which are also two more columns
        with pytest.raises(Refusal, match="more columns or a solver's score"):
            read_moves(f"44 {score}", FOUR.shape)
    else:
        assert read_moves(f"44 {score}", FOUR.shape) == [39, 32]


@pytest.mark.parametrize("score", [*range(-18, 1), *range(10, 19)])
def test_after_one_column_only_what_could_be_a_column_is_a_move(score):
    assert read_moves(f"4 {score}", FOUR.shape) == [39]


@pytest.mark.parametrize("text", ["4 4", "4,4", "4-4", "4 - 4", "1. 4 4"])
def test_two_single_columns_are_two_moves(text):
    assert read_moves(text, FOUR.shape) == [39, 32]


def test_grouped_and_wide_columns_are_all_moves():
    assert read_moves("44 12 53", FOUR.shape) == read_moves("441253", FOUR.shape)
    assert read_moves("10 12", shape_of("3x12", rule="gravity")) == [34, 36]


@pytest.mark.parametrize(
    "rest",
    [
        " -2",
        " 7",
        "\t+3\r\n",
        ",7",
        ";-2",
        ": -2",
        " −2",
        " 0",
        " 2 51234 807",
        " -3 -2 0 1",
        " Red resigns.",
    ],
)
def test_what_follows_the_columns_is_left_out_with_a_warning(rest):
    with pytest.warns(UserWarning, match="is no move, so it was left out"):
        assert Position.read(f"4453{rest}", rule="gravity") == FOUR


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("h8 i9 j10 resign", FIVE),
        ("1. h8 i9 2. j10 White resigns 1-0", FIVE),
        ("h8i9j10 (timeout)", FIVE),
        ("h8i9j10 W+5.5", FIVE),
        ("[h8, i9, j10] Black wins in 12", FIVE),
        ("?rule=gravity&moves=1212121111", Position.read("1212121", rule="gravity")),
        ("(;GM[4];B[hh];W[ig];B[jf];W[];B[tt])", FIVE),
        ("(;GM[4];B[hh];W[ig];B[jf];W[resign])", FIVE),
        (f"{WON}o5", Position.read(WON)),
        (f"{WON}a5h8", Position.read(WON)),
        ("3x3 1 4 2 5 3 6", Position.read("XXX/OO./...")),
    ],
)
def test_a_game_is_read_to_its_end_with_a_warning(text, position):
    with pytest.warns(UserWarning, match="left out"):
        assert Position.read(text) == position


PASTED = [
    ("https://connect4.gamesolver.org/?pos=4453", FOUR),
    ("<https://connect4.gamesolver.org/en/?pos=4453>\n", FOUR),
    ("See connect4.gamesolver.org/?pos=4453.", FOUR),
    ("https://connect4.gamesolver.org/?pos=", Position.empty(rule="gravity")),
    ("http://127.0.0.1:8000/?rule=gravity&moves=4,4,5,3&level=Easy", FOUR),
    ("https://example.org/ttt/?size=15x15&amp;moves=h8i9j10#top", FIVE),
    ("?board=X../.../...&player=O&moves=5", Position.read("X../.O./...")),
    ("?size=4&line=3&player=O&moves=a1", Position.read("..../..../..../O...", win_length=3)),
    ("(;GM[4]SZ[15]C[see https://example.org/?size=9];B[hh];W[ig](;B[jf])(;B[aa]))", FIVE),
    (
        "From the club:\r\n(;GM[4]CA[Big5]C[成功]RU[Renju];B[hh];W[ig];B[jf])",
        Position.read(FIVE, rule="renju"),
    ),
    ("Piskvorky 15x15, 0:0, 0\n8,8,0\n9,7,0\n10,6,0\n-1\n", FIVE),
    (drawn("012"), FOUR),
    (drawn("012", " "), FOUR),
    (drawn("012", " ", "\r") + "\r1 2 3 4 5 6 7", FOUR),
    (drawn("012", ",", "\r\n"), FOUR),
    (drawn("012", "\t"), FOUR),
    (drawn("012", ",", ",\n") + ",\n,,,,,,,\n", FOUR),
    (drawn(['"0"', '"1"', '"2"'], ";"), FOUR),
    (drawn("０１２"), FOUR),
    ("１５ｘ１５ ｈ８ｉ９ｊ１０", FIVE),
    ("15x15\u200b 113 99 85", FIVE),
    (drawn("012", "", "/"), FOUR),
    ("[[" + drawn(["0", "1", "-1"], ", ", "], [") + "]]", FOUR),
    ("[[" + drawn(["0.", "1.", "2."], " ", "]\n [") + "]]", FOUR),
    (drawn("⚪🔴🟡"), FOUR),
    (drawn("⚪🔴🟡") + "\n1️⃣2️⃣3️⃣4️⃣5️⃣6️⃣7️⃣", FOUR),
    ("1 2 3 4 5 6 7\r\n" + drawn("⚪🔴🟡", " ", "\r\n"), FOUR),
    (drawn(["⚫️", "🔴", "🟡"], " "), FOUR),
    ("120/010/000", Position.read("XO./.X./...")),
]


@pytest.mark.parametrize(("text", "position"), PASTED)
def test_python_reads_what_is_pasted(text, position):
    assert Position.read(text) == Position.read(text, rule=position.rule) == position


@pytest.mark.parametrize("link", ["", "size=15", "size=4"])
@pytest.mark.parametrize(("text", "position"), PASTED)
def test_the_page_reads_what_is_pasted_whatever_it_shows(link, text, position):
    assert Link.read(link).set_up(text, "X").game.position == position


@pytest.mark.parametrize(("text", "position"), PASTED)
def test_a_formula_reads_what_is_pasted(text, position):
    assert game_status(text) == position.state


def test_the_page_says_what_it_left_out():
    reply = answer('{"action": "set_up", "link": "rule=gravity", "board": "4453 7", "player": "X"}')
    assert '"7" is no move' in reply["remark"]


def test_a_link_is_read_as_far_as_it_shows():
    assert Position.read("?board=X../.../...&moves=5,9,2&at=2").text == "X../.O./..."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("4453 -2\n445566 7\n", "holds 2 games"),
        ("4453\r\n445566", "holds 2 games"),
        ("4453 -2 100 34\n445566 7 55 12", "holds 2 games"),
        ("https://connect4.gamesolver.org/?pos=44\n" * 2, "holds 2 games"),
        (drawn("012", "", ""), "needs / between its rows"),
        ("(;B[dd];W[jj])", "a record of Go"),
        ("(;GM[4];B[hh])(;GM[4];B[aa])", "holds 2 games"),
        ("(;SZ[19];B[qd])", "a record of Go"),
        ("(;GM[4];B[hh];W[i", "cut short"),
        ("https://example.org/?pos=3342", "paste the game's text"),
        ("0 0 0\n0 1\n0 0 0", "row 2 has 2"),
        (drawn("012")[::-1], "floats above"),
    ],
)
def test_what_cannot_be_read_gets_its_true_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        Position.read(text)


@pytest.mark.parametrize("rule", ["freestyle", "renju"])
def test_an_analysis_names_its_rule_in_print_and_in_a_notebook(rule):
    analysis = analyse("h8i9", 5, rule=rule)
    assert f"rule='{rule}'" in repr(analysis)
    assert f"The rule is {rule}" in analysis._repr_svg_()

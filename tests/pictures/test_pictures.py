"""What a notebook and the web page show of a search."""

import re
from itertools import combinations
from math import log, sqrt
from xml.etree import ElementTree

import pytest
from IPython.core.formatters import DisplayFormatter

from xl_ttt import Position, Refusal, analyse
from xl_ttt.pictures.board import board_picture
from xl_ttt.pictures.tree import CARD_HEIGHT, CARD_WIDTH, WIDTH, tree_picture
from xl_ttt.search.analysis import Analysis, MoveAnalysis
from xl_ttt.search.uct import trace

TRAP = Position.read("O../.X./..O")


def words(element):
    return [text.text for text in element.iterfind(".//{*}text")]


def cards(picture):
    return [(card.get("data-board"), card) for card in ElementTree.fromstring(picture.svg).iterfind("{*}g")]


def figures(picture, square):
    """The visits, mean and UCB1 on the card of a first move."""
    return words(dict(cards(picture))[TRAP.play(square).text])[2::2]


def test_the_last_picture_shows_the_figures_of_the_search():
    traced = trace(TRAP, 200, exploration=0.7)
    for move in traced[1].moves:
        value = move.win_rate + 0.7 * sqrt(log(200) / move.simulations)
        visits, mean, shown = figures(traced.picture(), move.square)
        assert (visits, mean) == (str(move.simulations), f"{move.win_rate:.2f}")
        assert shown == f"{value:.{len(shown) - 2}f}"


def test_expansion_adds_the_node_and_only_backpropagation_counts_it():
    traced = trace(TRAP, 4)
    assert [len(cards(traced.picture(step))) for step in range(7)] == [1, 1, 2, 2, 2, 2, 3]
    first = traced[0][0]
    assert [figures(traced.picture(step), first.expanded)[0] for step in (2, 3, 4)] == ["0", "0", "1"]
    assert traced.picture(2).caption == f"One untried move, X {first.expanded}, becomes a new node."
    assert traced.picture(3).caption.endswith(f"{first.winner} wins." if first.winner else "a draw.")


def test_selection_is_shown_taking_the_highest_value():
    traced = trace(TRAP, 20)
    for number, iteration in list(enumerate(traced[0]))[6:]:
        picture = traced.picture(4 * number + 1)
        values = {square: float(figures(picture, square)[2]) for square in TRAP.empty_squares}
        assert values[iteration.path[0]] == max(values.values())
        assert picture.caption.startswith(f"The highest UCB1 leads to X {iteration.path[0]}")


@pytest.mark.parametrize(
    ("board", "iterations"),
    [(".../.../...", 150), ("XO./.X./O..", 90), ("h8i9", 230), ("XXX/OO./...", 5), (TRAP, 0)],
)
@pytest.mark.parametrize("room", [WIDTH, 320])
def test_no_card_covers_another_or_leaves_the_picture(board, iterations, room):
    traced = trace(board, iterations)
    for step in {0, *range(traced.steps, -1, -37)}:
        corners = [
            (float(card[0].get("x")), float(card[0].get("y")))
            for _, card in cards(tree_picture(traced, step, room=room))
        ]
        assert all(0 <= x <= room - CARD_WIDTH for x, _ in corners)
        for (x, y), (other_x, other_y) in combinations(corners, 2):
            assert abs(x - other_x) >= CARD_WIDTH or abs(y - other_y) >= CARD_HEIGHT


def test_the_nodes_that_do_not_fit_are_counted():
    assert "+18 more" in words(ElementTree.fromstring(trace("h8", 30).picture().svg))


@pytest.mark.parametrize("step", [-1, 9, 1.5, "2"])
def test_a_step_outside_the_trace_is_refused(step):
    with pytest.raises(Refusal, match="from 0 to 8"):
        trace(TRAP, 2).picture(step)


def test_the_heat_map_has_each_squares_rate_and_verdict():
    analysis = analyse(TRAP)
    shown = " ".join(words(ElementTree.fromstring(analysis._repr_svg_())))
    assert shown.startswith(f"X plays {analysis.move}, which draws")
    for move in analysis.moves:
        assert f"{move.win_rate:.0%} {move.verdict_text}" in shown


def test_a_notebook_displays_each_result_as_a_picture():
    formatter = DisplayFormatter()
    traced = trace(TRAP, 5)
    results = traced, traced.picture(3), traced[1], analyse("h8i9", 20), analyse("XXX/OO./...")
    pictures = [formatter.format(result)[0]["image/svg+xml"] for result in results]
    assert [ElementTree.fromstring(picture).get("aria-label") for picture in pictures[:2] + pictures[4:]] == [
        traced.picture(20).caption,
        traced.picture(3).caption,
        "X wins",
    ]
    assert len(set(pictures)) == 5


def test_the_heat_map_colours_a_square_by_its_proof_or_else_by_its_win_rate():
    def colours(**figures):
        position = Position.read("XOX/XOO/OX.")
        picture = Analysis("X", (MoveAnalysis(9, **figures),), (9,), position=position)._repr_svg_()
        return [
            element.get("fill") for element in ElementTree.fromstring(picture).iter() if "rect" in element.tag
        ]

    assert colours(wins=20) == colours(losses=20, verdict="win") != colours(losses=20)


def test_a_tie_is_named_with_its_rule_and_digits_tell_a_near_tie_from_it():
    traced, ties, longer = trace(".../.../...", 70), 0, 0
    for step in range(37, traced.steps, 4):
        picture, path = traced.picture(step), traced[0][step // 4].path
        firsts = {words(card)[0]: words(card)[-1] for board, card in cards(picture) if board.count(".") == 8}
        highest = [name for name, value in firsts.items() if value == firsts[f"X {path[0]}"]]
        named = re.search(rf"\. X {path[0]}(, X \d)* and (X \d|\d others) tie\.", picture.caption)
        assert bool(named) == (len(highest) > 1)
        assert not named or picture.caption.endswith("A tie goes to the node added first.")
        ties += bool(named)
        longer += len(firsts[highest[0]]) > len("1.23")
    assert ties > 10
    assert longer > 0


def test_a_game_is_drawn_with_its_moves_numbered_and_a_position_with_its_forbidden_squares():
    game = ElementTree.fromstring(board_picture(Position.read("h8i9j10"), [113, 99, 85], "A game"))
    renju = ElementTree.fromstring(board_picture(Position.read("h8a1i8a3g9a5g10o1", rule="renju")))

    numbered = {
        text.text: (float(text.get("x")), float(text.get("y"))) for text in game.findall("{*}text")[1:4]
    }
    assert sorted(numbered, key=numbered.get) == ["1", "2", "3"]
    assert (words(game)[0], words(renju)[0]) == ("A game", "X to move")
    assert [title.text for title in renju.iterfind(".//{*}title")] == ["Forbidden"]


def test_3x3_under_standard_is_drawn_as_tic_tac_toe():
    assert board_picture(Position.read(TRAP.text, rule="standard")) == board_picture(TRAP)


def test_under_gravity_the_figures_stand_over_their_columns():
    picture = ElementTree.fromstring(analyse("121213", 200, seed=1, rule="gravity")._repr_svg_())
    places = {text.text: text for text in picture.iterfind("{*}text")}

    assert words(picture)[0] == "X plays column 1, which wins in 1"
    assert places["W1"].get("x") == places["1"].get("x")
    assert float(places["W1"].get("y")) < min(float(hole.get("cy")) for hole in picture.iterfind("{*}circle"))

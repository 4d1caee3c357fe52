"""Every test here runs twice in Chromium: against the server, and against the exported site."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.hosts.web.serving import ENDLESS
from xl_ttt import analyse
from xl_ttt.builder.workbook import build
from xl_ttt.game.wording import line_of_play
from xl_ttt.hosts.file import play_in_file
from xl_ttt.hosts.web.link import Link
from xl_ttt.pictures.labels import heat_labels
from xl_ttt.pictures.tree import tree_picture
from xl_ttt.rules import Position, Shape
from xl_ttt.search import search
from xl_ttt.search.uct import trace


def first_empty(player):
    return player.marks.index(".") + 1


def expect_the_table_of(analysis, player):
    """Its first rows, which on a large board are all of them."""
    best = [
        move for move in map(analysis.of, analysis.ranking[:4]) if move.verdict or move.win_rate is not None
    ]
    shown = [(re.sub("★|slip", "", row[0]), row[3]) for row in player.rows("best-moves")]
    assert shown[: len(best)] == [
        (analysis.position.shape.label(move.square), f"{move.simulations:,}") for move in best
    ]


def test_a_whole_game_ends_with_its_winning_line_and_a_review(player):
    while "your turn" in player.text("status"):
        player.play(first_empty(player))

    assert player.text("status").endswith("O wins.")
    line = [label for label in player.labels if "winning line" in label]
    assert len(line) == 3
    assert all(": O" in label for label in line)
    expect(player.page.locator("#board .lines line")).to_have_count(1)
    assert "decided it: X took square" in player.text("review")
    expect(player.button("Hint")).to_be_disabled()
    readings = player.page.locator("#review-chart circle").all_text_contents()
    assert len(readings) == 9 - player.marks.count(".")
    assert (readings[0], readings[-1]) == ("Move 1: 50%", f"Move {len(readings)}: 0%")


def test_a_large_heat_map_shows_only_the_squares_that_tell_something(player):
    player.visit("moves=h8a1i8a3j8&computer=X&sims=300&seed=1")
    player.press("Hint")

    analysis = analyse("h8a1i8a3j8", 300, seed=1)
    shown = player.page.locator("#heat-map .square b").all_text_contents()
    assert sum(move.verdict == "loss" for move in analysis.moves) > 200
    assert sorted(shown) == sorted(map(str, heat_labels(analysis.position.shape, analysis).values()))
    assert 0 < len(shown) < 5


def test_a_seeded_search_of_a_large_board_is_the_same_in_every_python(player):
    """The export runs another version of Python, on 32 bits and with another maths library."""
    for moves, size in (("h8i9h9h7i8g8", 15), ("j10k11k10", 20), ("e5d4", 9)):
        player.visit(f"size={size}&moves={moves}&computer=Both&sims=600&seed=7&seconds=30")
        player.press("Hint")

        position = Position.read(f"{size}x{size} {moves}")
        analysis = search(position, 600, seed=7)
        assert analysis.simulations
        expect_the_table_of(analysis, player)
        assert player.text("line-text") == line_of_play(position, analysis)
        assert player.text("line-text").count(",") < 6


def test_a_large_board_is_labelled_as_players_name_it(player):
    player.visit("size=20&sims=20")
    player.play("c2")

    assert (player.marks[18 * 20 + 2], player.query.count("moves=c2")) == ("X", 1)
    assert re.match(r"O played [a-t]\d+;", player.text("status"))
    rulers = (
        player.page.locator(f"#board .ruler.{side} span").all_text_contents() for side in ("bottom", "left")
    )
    assert [(labels[0], labels[-1]) for labels in rulers] == [("a", "t"), ("20", "1")]


def test_a_proven_win_shows_its_line_in_words_and_on_the_map(player):
    player.visit("moves=h8a1i8o1j8a15&seed=1&sims=300")
    player.press("Hint")

    heading, _, moves = player.text("line-text").partition(": ")
    labels = re.findall(r"[XO] (\w+)", moves)
    assert heading == "Winning line"
    assert Position.read(f"h8a1i8o1j8a15 {' '.join(labels)}").winner == "X"

    player.page.get_by_label("Show the line on the map").check()
    steps = [player.page.locator(f"#heat-map [data-label={label}]").text_content() for label in labels]
    player.page.get_by_label("Show the line on the map").uncheck()
    assert steps == ["1", "2", "3"]


def test_a_slip_is_noted_beside_the_figures_and_the_star_stays_on_the_best_move(player):
    links = (f"level=Easy&sims=500&seed={seed}" for seed in range(20))
    player.visit(next(link for link in links if Link.read(link).turn.play(1).reply().thought.slipped))
    player.play(1)

    played = player.marks.index("O") + 1
    assert "slip" not in player.text("status")
    assert f"Easy level played square {played}" in player.text("slip")
    verdicts = {row[0]: row[2] for row in player.rows("best-moves")}
    assert (verdicts["5★"], verdicts[f"{played}slip"]) == ("draws", "loses in 3")


@pytest.mark.parametrize(
    ("side", "engine", "level", "simulations", "seed"),
    [
        (3, "mcts", "Perfect", 10_000, 1),
        (3, "mcts", "Easy", 500, 2),
        (3, "uct", "Medium", 20, 3),
        (3, "flat", "Hard", 20, 4),
        (3, "alphabeta", "Easy", 1, 5),
        (15, "mcts", "Medium", 150, 6),
    ],
)
def test_for_the_same_seed_the_page_plays_the_workbooks_game(
    player, tmp_path, side, engine, level, simulations, seed
):
    settings = {"Computer": "O", "Engine": engine, "Level": level, "NumSim": simulations, "Seed": seed}
    book = tmp_path / "game.xlsm"
    book.write_bytes(
        build(Shape.of(side, side), carried={name: [[value]] for name, value in settings.items()})
    )
    player.visit(f"size={side}&engine={engine}&level={level}&sims={simulations}&seed={seed}")

    for _ in range(3):
        square = player.marks.index(".", side * side // 2 - 1) + 1
        outcome = play_in_file(book, square=square)
        player.play(square)
        assert player.marks == outcome.position.marks
        if outcome.position.finished:
            break
        expect_the_table_of(outcome.analysis, player)


def test_the_keyboard_alone_plays_hints_undoes_and_starts_again(player):
    player.square(1).focus()
    player.keys("ArrowLeft", "ArrowDown", "ArrowRight", "Enter")
    assert player.marks[4] == "X"
    expect(player.square(5)).to_be_focused()

    player.keys("h")
    assert player.text("status").startswith("Hint for X")
    player.keys("u")
    assert player.marks == "." * 9
    player.keys("End", "PageDown", " ", "2")
    assert (player.marks[8], player.marks[1]) == ("X", "X")
    player.keys("n", "Tab")
    assert player.marks == "." * 9
    expect(player.button("Make Move")).to_be_focused()


def test_a_hint_puts_each_rate_beside_its_verdict_and_says_whose_they_are(player):
    player.visit("board=O../.X./..O&seed=1")
    player.press("Hint")

    assert player.marks == "O...X...O"
    assert player.text("figures-caption") == "For X at move 4, on O../.X./..O"
    for square, verdict in {2: "draws", 3: "loses in 2"}.items():
        rate, shown = player.square(square).locator("b, span").all_text_contents()
        assert shown == verdict
        assert f"win rate {rate}, {verdict}" in player.labels[square - 1]


def test_the_computers_figures_stay_off_the_board_that_you_now_play_on(player):
    player.play(1)

    assert player.text("figures-caption") == "For O at move 2, on X../.../..."
    assert "loses in 3" in player.text("heat-map")
    assert not any("win rate" in label for label in player.labels)


def test_back_and_forward_step_through_your_turns(player):
    player.play(1)
    after_one = player.marks
    player.play(first_empty(player))
    after_two = player.marks

    for step, marks in (
        ("back", after_one),
        ("back", "." * 9),
        ("forward", after_one),
        ("forward", after_two),
    ):
        getattr(player.page, f"go_{step}")()
        player.settle()
        assert player.marks == marks


def test_a_reload_keeps_the_game_and_its_settings(player):
    player.choose("Level", "Hard")
    player.choose("Engine", "uct")
    player.type("Simulations", "1,234")
    player.play(1)
    marks = player.marks

    player.load(player.query)

    assert player.marks == marks
    for label, value in {"Level": "Hard", "Engine": "uct", "Simulations": "1234"}.items():
        expect(player.page.get_by_label(label)).to_have_value(value)


def test_choosing_o_makes_the_computer_open(player):
    player.choose("You play", "O")

    assert player.marks.replace(".", "") == "X"
    expect(player.button("Undo")).to_be_enabled()


def test_playing_neither_side_steps_one_move_a_press(player):
    player.choose("You play", "Neither")
    player.press("Make Move")
    player.press("Make Move")

    assert sorted(player.marks.replace(".", "")) == ["O", "X"]


def test_a_new_size_and_win_length_start_a_game_on_that_board(player):
    player.play(1)
    player.choose("Board size", "6 × 7")
    player.choose("Win length", "4")

    assert player.marks == "." * 42
    assert player.text("figures-caption") == "No figures yet"
    expect(player.page.get_by_role("grid")).to_have_accessible_name("Board, 6 by 7, 4 in a row to win")


def test_the_lab_charts_each_move_and_shows_the_highest_rate_losing(player):
    player.page.get_by_role("link", name="most random games loses").click()
    player.settle()

    square, _, verdict, _, exact = player.rows("estimates")[0]
    assert (square in "37", verdict, exact) == (True, "loses in 2", "58.3%")
    expect(player.page.locator("#chart polyline")).to_have_count(6)
    player.page.get_by_role("radio", name="2").check()
    assert "square 2 (verdict: draws)" in player.text("chart-key")


def test_the_tree_steps_and_plays_through_the_pictures_that_a_notebook_shows(player):
    player.visit("board=O../.X./..O&seed=3")
    traced = trace("O../.X./..O", 50, seed=3)
    caption, nodes = player.page.locator("#tree-caption"), player.page.locator("#tree-picture [data-board]")

    def expect_step(step):
        svg, words = tree_picture(traced, step)
        expect(caption).to_have_text(words)
        boards = nodes.evaluate_all("nodes => nodes.map(node => node.dataset.board)")
        assert boards == re.findall(r'data-board="(.*?)"', svg)

    for button, step in (("Step", 1), ("Step", 2), ("Step", 3), ("Step Back", 2)):
        player.press(button)
        expect_step(step)

    player.page.get_by_role("slider").fill(str(traced.steps - 3))
    player.press("Play")
    expect_step(traced.steps)
    expect(player.button("Play")).to_be_enabled()
    expect(player.button("Step")).to_be_disabled()

    player.press("Play")
    expect(player.button("Pause")).to_be_enabled()
    player.play(2)
    expect(player.button("Play")).to_be_enabled()
    assert (nodes.count(), caption.text_content()) == (0, "")


def test_undo_during_a_long_search_stops_it_and_drops_its_answer(player):
    player.visit(ENDLESS)
    player.square(113).click()
    expect(player.page.locator("#status")).to_contain_text("is thinking")
    player.square(1).click()

    player.press("Undo")
    assert player.marks == "." * 225

    player.type("Simulations", "10")
    player.play(7)
    assert (player.marks[6], player.marks.count(".")) == ("X", 223)
    assert player.text("error") == ""


def test_make_move_says_that_it_is_thinking_and_a_second_press_does_nothing(player):
    player.visit(f"{ENDLESS}&computer=Both")
    player.page.evaluate(
        "() => { window.stops = 0; const { abort } = AbortController.prototype;"
        "AbortController.prototype.abort = function () { stops += 1; abort.call(this) } }"
    )
    player.button("Make Move").click()
    expect(player.page.locator("#status")).to_have_text("The computer is thinking, as X.")
    stops = player.page.evaluate("stops")

    player.button("Make Move").click(force=True)
    player.square(1).press("m")

    assert player.page.evaluate("stops") == stops, "the search was started again"
    expect(player.button("Make Move")).to_be_disabled()


def test_a_new_size_stops_the_lab_and_a_click_on_the_outgoing_board_is_ignored(player):
    player.visit("size=20&line=20&seconds=30")
    player.button("Run Lab").click()
    expect(player.page.get_by_role("progressbar")).to_be_visible()

    # In one go, so that the click surely comes before the new board.
    player.page.evaluate(
        """const size = document.querySelector("[name=size]");
        size.value = "9x9";
        size.dispatchEvent(new Event("change", { bubbles: true }));
        document.querySelector("#board [data-square='25']").click();"""
    )
    player.settle()

    assert player.marks == "." * 81
    assert (player.text("lab-caption"), player.text("error")) == ("", "")


def test_back_during_a_long_search_returns_to_the_earlier_position(player):
    player.visit(ENDLESS)
    player.square(113).click()
    expect(player.page.locator("#status")).to_contain_text("is thinking")

    player.page.go_back()
    player.settle()

    assert player.marks == "." * 225
    assert player.text("error") == ""


def test_a_finished_search_for_an_old_position_is_dropped(player):
    player.visit("computer=Both&sims=1")
    entry = player.page.evaluate("navigation.currentEntry.key")
    player.page.evaluate(
        """async () => {
            document.getElementById("make-move").click();
            await null;
            // Hold the page, so that the answer is already waiting when New Game is pressed.
            for (const end = performance.now() + 500; performance.now() < end; );
            document.getElementById("new-game").click();
        }"""
    )
    player.settle()

    assert player.marks == "." * 9
    assert player.page.evaluate("navigation.currentEntry.key") == entry, "the old answer reached the history"


def test_a_double_click_plays_once(player):
    player.square(1).dblclick()
    player.settle()

    assert player.marks.count("X") == 1


def test_a_taken_square_is_explained_and_changes_nothing(player):
    player.play(1)
    query = player.query

    player.play(1)
    assert player.text("error") == "Square 1 is already taken by X."
    assert player.query == query


def test_an_engine_that_gives_up_says_so_and_another_carries_on(player):
    player.visit("size=9&engine=alphabeta&seconds=0.05&moves=41")
    assert "beyond alphabeta" in player.text("error")

    player.choose("Engine", "mcts")
    assert (player.marks.count("O"), player.text("error")) == (1, "")


def test_a_malformed_link_is_explained_as_text_and_a_game_can_still_be_played(player):
    player.visit("level=<img src=x>")

    assert 'The level holds "<img src=x>"' in player.text("error")
    expect(player.page.locator("main img")).to_have_count(0)
    assert player.query == ""
    player.play(5)
    assert (player.marks[4], player.text("error")) == ("X", "")


def test_the_winner_is_told_so_and_the_square_in_the_message_is_numbered_on_the_board(player):
    player.visit("board=XO./.O./X..&player=X")
    player.play(4)

    assert player.text("status") == "You played square 4. You win."
    corner = "square => getComputedStyle(square, '::before').content"
    assert [player.square(number).evaluate(corner) for number in (4, 6)] == ['"4"', '"6"']


def test_where_moves_tie_the_hint_is_first_in_the_table_and_keeps_its_line(player):
    for seed in range(4):
        player.visit(f"moves=5,1&seed={seed}&sims=200")
        player.press("Hint")

        advised = re.search(r"play square (\d)", player.text("status"))[1]
        assert player.rows("best-moves")[0][0] == f"{advised}★"
        assert player.text("line-text").startswith(f"Expected line: X {advised}, O ")


def test_the_page_fetches_nothing_from_outside(player):
    addresses = {urlsplit(address.removeprefix("blob:")).hostname for address in player.fetched}

    assert addresses == {"127.0.0.1"}

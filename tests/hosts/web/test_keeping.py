"""No step loses a game, even in a frame that has neither a history of its own nor storage."""

from copy import copy
from random import Random
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.hosts.web.serving import static_host
from xl_ttt.hosts.web.link import Link
from xl_ttt.rules import Position

LOST = "2,5,8,1,9,7,3,4"
CLIPBOARD = "navigator.clipboard.writeText = async (text) => { window.copied = text }"
NO_STORAGE = """Object.defineProperty(window, "sessionStorage", {
    get() { throw new DOMException("Access is denied", "SecurityError") } })"""


@pytest.fixture(params=["tab", "frame"])
def player(request, open_page, served, tmp_path):
    player = open_page(served)
    player.page.add_init_script(CLIPBOARD)
    if request.param == "tab":
        player.load("sims=50&seed=1")
        return player
    player.page.add_init_script(NO_STORAGE)
    (tmp_path / "index.html").write_text(f'<iframe src="{served}?sims=50&seed=1" width="1200" height="680">')
    with static_host(tmp_path) as blog:
        player.page.goto(blog)
    framed = copy(player)
    framed.page = player.page.frames[1]
    framed.settle()
    return framed


def game_of(player):
    """The game that Copy Link gives: its size, and its marks in order."""
    link = player.page.evaluate(
        "async () => (await document.getElementById('copy-link').click(), await 0, copied)"
    )
    game = Link.read(urlsplit(link).query).game
    return game.position.shape[:2], *(move.square for move in game.log)


def set_up(player, text):
    player.field("Board text").fill(text)
    player.press("Set Up")
    return game_of(player)


def test_one_press_returns_from_any_number_of_trial_lines(player):
    set_up(player, LOST)
    review = player.text("review")
    player.press("Move 3")
    for square in (1, 3, 1, 7):
        player.play(square)
        assert "trial line" in player.text("remark")
        player.press("Back")
        player.press("Back")

    player.press("Restore Game")

    assert (player.text("step"), player.text("review")) == ("2 / 8", review)
    assert "trial" not in player.text("remark")


def test_one_press_returns_from_a_trial_that_leaves_an_earlier_trial(player):
    game = set_up(player, LOST)
    player.press("Move 3")
    player.play(1)
    for name in ("Restore Game", "Restore Game", "Back", "Back"):
        player.press(name)
    player.play(3)

    player.press("Restore Game")

    assert game_of(player) == game


def test_undo_at_the_end_keeps_the_last_moves_and_the_review(player):
    game = set_up(player, LOST)
    marks, review = player.marks, player.text("review")

    player.press("Undo")
    assert (player.marks.count("."), player.text("review")) == (3, review)
    player.press("Last move")
    assert player.marks == marks

    for square in (4, 6):
        player.press("Undo")
        player.play(square)
    player.press("Restore Game")
    assert (game_of(player), player.text("review")) == (game, review)


def test_a_move_that_is_taken_back_in_mid_game_begins_no_trial(player):
    first = set_up(player, "1,5")
    player.press("Undo")
    player.play(9)
    game = game_of(player)
    assert player.text("remark") == ""

    player.press("New Game")
    for expected in (game, first):
        player.press("Restore Game")
        assert game_of(player) == expected


def test_the_labs_example_keeps_the_game_and_the_level(player):
    player.press("Four in a row")
    player.choose("Level", "Easy")
    game = set_up(player, "4453")

    player.page.get_by_role("link", name="most random games loses").click()
    player.settle()
    assert (player.marks, len(player.rows("estimates"))) == ("O...X...O", 6)
    expect(player.page.get_by_label("Level")).to_have_value("Easy")

    player.page.get_by_role("link", name="most random games loses").press("r")
    player.settle()
    assert game_of(player) == game


def test_a_game_outlasts_another_link_and_the_browsers_back_button(open_page, served):
    player = open_page(served)
    player.load("moves=2,5,8,1&seed=1")
    player.play(3)
    marks = player.marks
    for square in (4, 6):
        player.page.go_back()
        player.settle()
        player.play(square)
    player.press("Restore Game")
    assert player.marks == marks

    player.load("moves=5,5")
    player.press("Restore Game")
    assert player.marks == marks


@pytest.mark.parametrize("seed", range(2))
def test_after_a_random_walk_over_the_controls_every_game_can_be_had_back(player, seed):
    rng, seen = Random(seed), set()
    is_framed = not hasattr(player.page, "reload")

    def press(name):
        player.button(name).dispatch_event("click")  # whether it is enabled or not

    def play():
        player.square(rng.randint(1, len(player.marks))).dispatch_event("click")

    def choose(label):
        select = player.page.get_by_role("combobox", name=label)
        select.select_option(index=rng.randrange(min(select.locator("option").count(), 3)))

    def browse():
        if not is_framed:
            player.page.evaluate(rng.choice(["navigation.canGoBack && navigation.back().finished", "0"]))
            player.settle()
            player.load(player.query)

    def walk(steps, count):
        for step in rng.choices(steps, k=count):
            press(step) if isinstance(step, str) else step()
            player.settle()
            seen.add(game_of(player))

    trying = [play] * 5 + ["Back"] * 3 + ["Undo", "Undo", "First move", "Forward", "Make Move", "Hint"]
    settings = [lambda name=name: choose(name) for name in ("You play", "Level", "Board size", "Rule")]
    anything = [
        *trying,
        *settings,
        browse,
        "New Game",
        "New Game",
        "Restore Game",
        "Restore Game",
        "Four in a row",
    ]
    for _ in range(3):
        position, moves = Position.empty(), []
        while not position.finished:
            moves.append(rng.choice(position.legal_squares))
            position = position.play(moves[-1])
        real = set_up(player, f"{player.address}?moves={','.join(map(str, moves))}")
        seen.add(real)
        for _ in range(3):
            walk(["Undo", "First move"], 1)
            walk([play], 1)
            walk(trying, 2)
        if game_of(player) != real:
            player.press("Restore Game")
        assert game_of(player) == real
        walk(anything, 12)

    kept = []
    while (game := game_of(player)) not in kept:
        kept.append(game)
        press("Restore Game")
        player.settle()
    played = [game for game in seen if len(game) > 2]  # a lone mark may be the computer's opening
    assert len(played) > 6
    assert [game for game in played if not any(each[: len(game)] == game for each in kept)] == []

"""The Help sheet, for someone who was sent the workbook and nothing else."""

from math import ceil

from xl_ttt.builder import styles
from xl_ttt.builder.page import Page
from xl_ttt.search import ENGINES

DRAWS = "On 3x3 a move that draws with best play shows its score in random games, which need not be 50%."
SECTIONS = {
    "If the buttons do nothing": {
        "Excel": "Choose Enable Editing and then Enable Content, in the yellow bar. If the bar is red, close "
        "the file, right-click it, choose Properties, tick Unblock, and open it again.",
        "LibreOffice": "Close the file, and open it from a terminal with xl-ttt play and its name. Or add "
        "its folder under Tools > Options > Security > Macro Security > Trusted Sources, and open it again.",
        "Python": "The game thinks in Python, so it needs the xl_ttt package. In a terminal, "
        "xl-ttt play sets everything up, and xl-ttt doctor says what is missing.",
    },
    "Playing": {
        "Your move": "Double-click a square and the computer replies. Or type your mark and press Make Move. "
        "In Four in a row, any square of a column will do, or its number.",
        "Who opens": "Whoever acts first on an empty board: play a square to open, or press Make Move. "
        "Under renju, X always opens.",
        "Undo, Hint": "Undo takes back your move and the reply, or New Game. Hint turns a best square blue.",
        "Win rates": "The bars are those of the last search, and their caption says whose they are. The dark "
        f"one, at the top, is the computer's move or the advised one. {DRAWS}",
        "Settings": "Level and NumSim are above the buttons, and the others under the board.",
        "Your side": "To be X, type an X and press Make Move: the computer takes the side that is to move, "
        "and keeps it for that game. If it opens, or you do with an O, it is X. To fix its side, set "
        "Computer. X is black in Five in a row, and red in Four in a row.",
        "The review": "When a game ends, the review names up to three mistakes, each with a better move, and "
        "the chart shows X's chances after each move.",
        "Going back": "Back and Forward step through the game, and list its moves: double-click a mark "
        "to go straight to it. Next Mistake shows the square that was played in red, a better one in blue, "
        "and the win rates there. Nothing is lost until you play on from there.",
        "The score": "Each finished game counts once, by its last ending. Delete the three numbers to start "
        "again from 0.",
        "Formulas": "=BESTMOVE(Grid) gives a best square for the side whose turn it is, =GAMESTATUS(Grid) "
        "the state of the game, =WINRATEMAP(Grid) every win rate, and =MOVETABLE(Grid) the moves, best "
        "first. Excel may show =@BESTMOVE(Grid): the @ only says that the formula gives one value.",
    },
    "Levels": {
        "Easy": "Takes a win and blocks one, and usually stops an open three, but sees no fork coming. "
        "On 3x3 and in Four in a row it mostly plays at random.",
        "Medium": "Looks out for forks, but misses longer plans. On 3x3 it takes a win, but may not block "
        "yours.",
        "Hard": "Plays a forced win when it finds one, but thinks only briefly. On 3x3 it always blocks, and "
        "can be forked.",
        "Perfect": "The top level on 3x3, where it never loses.",
        "Expert": "The top level on a larger board. It searches as much as NumSim allows, and can lose.",
    },
    "Rules, for GameRule": {
        "freestyle": "A line of the winning length wins, and so does a longer one.",
        "standard": "Only a line of exactly that length wins.",
        "renju": "X needs exactly five, and may not make a double three, a double four or a longer line. On "
        "X's turn such squares are grey.",
        "gravity": "A mark falls to the lowest empty square of its column, as in Four in a row.",
    },
    "Engines": ENGINES,
}
_CHARACTERS_A_LINE = 115


def lay_out(page: Page, sections: dict[str, dict[str, str]] = SECTIONS) -> None:
    heights = [40]
    page.put("B1", "Help", styles.TITLE)
    for heading, entries in sections.items():
        heights.append(32)
        page.put_across(
            f"B{len(heights)}",
            [heading, None],
            styles.COLUMN_HEAD | styles.HEADING | styles.LEFT | {"valign": "bottom"},
        )
        for topic, text in entries.items():
            heights.append(10 + 15 * ceil(len(text) / _CHARACTERS_A_LINE))
            page.put(f"B{len(heights)}", topic, styles.BOLD)
            page.put(f"C{len(heights)}", text, styles.WRAPPED)
    page.size([16, 150, 700], heights)

"""The defined names through which the game finds its cells. Only Grid must exist."""

from xl_ttt.game import settings
from xl_ttt.sheet.lab_names import LAB

GRID = "Grid"
CHOSEN_MOVE = "ChosenMove"
WIN_RATES = "WinRates"
STATUS = "Status"

PREFIX = "ttt_"
"""With it, a name of PLAIN takes the plain one's place, as ttt_Level does. If it is FALSE, it hides it."""

# These always carry it, so that a move never overwrites someone's own "Score" or "Review".
MOVE_LOG = "ttt_MoveLog"
SCORE = "ttt_Score"
SCORED_AS = "ttt_ScoredAs"
MOVE_DETAILS = "ttt_MoveDetails"
BEST_MOVES = "ttt_BestMoves"
HEAT_MAP = "ttt_HeatMap"
FIGURES_FOR = "ttt_FiguresFor"
HIGHLIGHTS = "ttt_Highlights"
REVIEW = "ttt_Review"
RATES_BY_MOVE = "ttt_RatesByMove"
LINE = "ttt_Line"
MOVE_LABELS = "ttt_MoveLabels"
BEST_MOVE_LABELS = "ttt_BestMoveLabels"
COLUMN_FIGURES = "ttt_ColumnFigures"
SHOWN = "ttt_Shown"
MISTAKES = "ttt_Mistakes"
BARS = "ttt_Bars"
SIDE_NAMES = "ttt_SideNames"
SCORED_FOR = "ttt_ScoredFor"
CLEARED = "ttt_Cleared"

SHOW_BEST = "ttt_ShowBest"  # only the sheet's own formatting reads it
COLUMN_NUMBERS = "ttt_ColumnNumbers"  # only the VBA reads it, to take a double-click there
NO_FIGURES = "ttt_NoFigures"
"""A game that has this name goes without ChosenMove and WinRates where they are absent."""
RECORD = "ttt_Written"
"""A constant: checksums of what the game last wrote in Status, ChosenMove and WinRates."""
SECOND_GAME = "ttt_SecondGame"
"""A sheet that has this name of its own is played only when it is asked for."""

SETTINGS = {each.name: each for each in (*settings.SETTINGS.values(), settings.WIN_LENGTH, settings.RULE)}
GAME_INPUTS = (GRID, *SETTINGS)
GAME_MEMORY = (MOVE_LOG, SCORE, SCORED_AS, SCORED_FOR, SHOWN, MISTAKES, CLEARED, SIDE_NAMES)
GAME_OUTPUTS = (
    STATUS, CHOSEN_MOVE, WIN_RATES, MOVE_DETAILS, BEST_MOVES, HEAT_MAP, FIGURES_FOR, HIGHLIGHTS, REVIEW,
    RATES_BY_MOVE, LINE, MOVE_LABELS, BEST_MOVE_LABELS, COLUMN_FIGURES, BARS,
)  # fmt: skip
GAME = (*GAME_INPUTS, *GAME_MEMORY, *GAME_OUTPUTS)

PLAIN = (*SETTINGS, STATUS, CHOSEN_MOVE, WIN_RATES)
"""A workbook may well use one of these for something else."""

_OTHERS = (SHOW_BEST, COLUMN_NUMBERS, NO_FIGURES, RECORD, SECOND_GAME)
_OURS = {name.casefold() for name in (*GAME, *LAB, *(PREFIX + name for name in PLAIN), *_OTHERS)}


def is_ours(name: str) -> bool:
    """Names ignore case in Excel, so they do here."""
    return name.casefold() in _OURS

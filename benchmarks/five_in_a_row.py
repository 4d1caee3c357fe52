"""Five in a row on judged positions.

judging.py made five_in_a_row.json from the seed "unwatched". To tune the engine, make others from a new seed.
"""

import json
from pathlib import Path
from statistics import correlation

from benchmarks.timing import print_table
from xl_ttt.rules import Position, Shape
from xl_ttt.search import search

POSITIONS = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
START = Position.empty(Shape.of(15, 15))


def run() -> None:
    wins = [search(START.play_all(won["moves"])) for won in POSITIONS["wins"]]
    verdicts = [analysis.of(analysis.move).verdict for analysis in wins]
    quiet = (search(START.play_all(scored["moves"])) for scored in POSITIONS["quiet"])
    rates = [analysis.of(analysis.move).win_rate for analysis in quiet]
    agreement = correlation(rates, [scored["score"] for scored in POSITIONS["quiet"]])
    wrong = verdicts.count("loss") + verdicts.count("draw")
    print_table(
        ["Forced wins proven", "Denied", "Correlation of the move's win rate with Rapfi's score"],
        [[f"{verdicts.count('win')} of {len(wins)}", wrong, f"{agreement:.3f} over {len(rates)} positions"]],
    )

"""Textbook Monte Carlo Tree Search. Read textbook.py first."""

from xl_ttt.search.uct.tally import Iteration
from xl_ttt.search.uct.textbook import search
from xl_ttt.search.uct.tracing import Trace, trace

__all__ = ["Iteration", "Trace", "search", "trace"]

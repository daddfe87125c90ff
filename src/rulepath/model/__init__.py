"""What a problem means, in plain Python. Nothing here imports the kernel or names a rule.

The names below are those that a built-in rule is written with; see `rule.Declaration`. Those
that a plain search need not wait for stay in `acting`, `clocks` and `marks`.
"""

from rulepath.model.board import Board, Claims
from rulepath.model.primitives import Automaton, Consumption, Description, Resource
from rulepath.model.rule import BLOCKED, BudgetRule, BuiltIn

__all__ = [
    "BLOCKED",
    "Automaton",
    "Board",
    "BudgetRule",
    "BuiltIn",
    "Claims",
    "Consumption",
    "Description",
    "Resource",
]

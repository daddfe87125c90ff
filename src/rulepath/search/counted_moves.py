"""Lets a budget count a move in some states of an automaton only, as a limit on turns does.

The kernel's budgets see just the move and the tile. So each such move gets a copy that the budget
counts, and the automaton allows whichever of the two is right. To all other rules they are alike.
"""

from __future__ import annotations

from typing import Any

from rulepath.copying import copy_with
from rulepath.model.answers import Answer, Answers
from rulepath.model.modes import Modes
from rulepath.model.primitives import Automaton, Consumption, Description
from rulepath.model.rule import BLOCKED, Rule
from rulepath.model.transition import Model
from rulepath.moves import WAIT, Move
from rulepath.search.factoring import Counter
from rulepath.search.tabulation import as_automaton


def with_counted_copies(model: Model, rule: Rule, counter: Counter) -> tuple[Model, bytes]:
    """The model with the counter's automaton and budget added last, and each move's original.

    The model's own automata must not force moves.
    """
    board = model.board
    # No move's name is as long as this.
    prefix = "'" * (1 + max(len(move.name or "") for move in board.moves))
    copies = {board.moves[n].replace(name=f"{prefix}{n}"): n for n in counter.varying_moves}
    originals = {move: n for n, move in enumerate(board.moves)} | copies
    moves = tuple(sorted(originals, key=lambda move: move is WAIT))

    def seeing_originals(owner: Rule, automaton: Automaton, known: Answers | None) -> Automaton:
        answers, split = known or Answers(owner, automaton, board.moves), automaton.split

        def answer(state: Any, move: Move, tile: str) -> Answer:
            return answers.to(state, (originals[move], tile, move.target, False))

        return automaton._replace(
            step=lambda *case: answer(*case)[0],
            cost=automaton.cost and (lambda *case: answer(*case)[1]),
            wait=automaton.wait and (lambda state: answer(state, WAIT, board.floor)[0]),
            split=split
            and (lambda state: [seeing_originals(owner, a, None) for a in split(state)]),
        )

    def with_copies(counted: Consumption) -> Consumption:
        also = (copy for copy, n in copies.items() if board.moves[n] in counted.moves)
        return counted._replace(moves=(*counted.moves, *also))

    def with_copies_in_tiebreak(described: Description) -> Description:
        tiebreak = described.tiebreak
        return described._replace(tiebreak=tiebreak and (tiebreak[0], with_copies(tiebreak[1])))

    rest = seeing_originals(rule, as_automaton(counter.rest, board), None)
    spends = dict(zip(counter.rest.states, counter.spends.tolist(), strict=True))
    varying = set(copies.values())

    def step(state: Any, move: Move, tile: str) -> Any:
        is_wrong = (n := originals[move]) in varying and spends[state][n] != (move in copies)
        return BLOCKED if is_wrong else rest.step(state, move, tile)

    others = zip(model.modes.rules, model.modes.automata, model.modes.answers, strict=True)
    automata = [(other[0], seeing_originals(*other)) for other in others]
    budgets = [(r, budget._replace(spend=with_copies(budget.spend))) for r, budget in model.budgets]
    spend = counter.budget.spend._replace(moves=(*counter.budget.spend.moves, *copies))
    extended = copy_with(
        model,
        board=copy_with(board, moves=moves),
        links=[model.links[originals[move]] for move in moves],
        modes=Modes([*automata, (rule, rest._replace(step=step))], moves),
        budgets=[*budgets, (rule, counter.budget._replace(spend=spend))],
        descriptions=list(map(with_copies_in_tiebreak, model.descriptions)),
    )
    return extended, bytes(map(originals.__getitem__, moves)).ljust(256, b"\0")

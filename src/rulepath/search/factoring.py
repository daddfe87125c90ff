"""Finds an easier form of an automaton's table: a counter taken out, or states merged or ranked.

Each form is first guessed, and then checked against every entry of the table. So a poor guess can
only lose a shortcut.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from rulepath.array_types import Array, Mask
from rulepath.copying import copy_with
from rulepath.model.board import MAX_MOVES, Board
from rulepath.model.primitives import Consumption, Resource
from rulepath.moves import WAIT
from rulepath.search.limits import Limits
from rulepath.search.tabulation import NO_STATE, TransitionTable

# A smaller counter that has refills or varying moves is bounded better as layers than by prices.
_SMALL_LIMIT = 8
_LARGEST_LIMIT = 2**24
_MOST_REFINEMENTS = 32
_FEWEST_TO_RANK = 16  # with no more states, a layer of the board for each is quicker


class Counter(NamedTuple):
    """A table as a budget, and an automaton for the rest of its state."""

    rest: TransitionTable
    budget: Resource  # without the varying moves
    spends: Mask  # whether a move spends one, by state of the rest and move

    @property
    def varying_moves(self) -> list[int]:
        """Those that spend in some states only, as a move does under a limit on turns."""
        return np.flatnonzero(self.spends.any(axis=0) & ~self.spends.all(axis=0)).tolist()


class _Classes(NamedTuple):
    """A partition of a table's states. That of state 0 comes first."""

    of_state: Array
    members: Array  # one for each class, which stands for the others


class NumericFields:
    """The numbers in a table's states, widest first. They are slow to find, so only on demand."""

    def __init__(self, table: TransitionTable) -> None:
        self._states = table.states

    def __iter__(self) -> Iterator[tuple[Array, list[Hashable]]]:
        return iter(self._widest_first)

    @cached_property
    def _widest_first(self) -> list[tuple[Array, list[Hashable]]]:
        return sorted(_numeric_fields(self._states), key=lambda field: -np.ptp(field[0]))


def find_counter(
    table: TransitionTable, fields: NumericFields, board: Board, limits: Limits
) -> Counter | None:
    """The widest number in the states that moves and tiles run down, or up, to a limit."""
    if not table.can_block:
        return None
    for values, rests in fields:
        for count in (values.max() - values, values - values.min()):
            limits.check_time()
            classes = _classes(rests, order=np.argsort(count, kind="stable"))
            if not (counter := _fit_counter(table, count, classes, board, limits)):
                continue
            is_plain = not (counter.varying_moves or counter.budget.refills)
            if is_plain or counter.budget.cap >= _SMALL_LIMIT:
                return counter
    return None


def key_as_budget(table: TransitionTable, board: Board, limits: Limits) -> Resource | None:
    """A budget of 1, for two states of which the second is never worse, as with a kept key."""
    if len(table) != 2:
        return None
    count = np.array([1, 0], np.int32)
    counter = _fit_counter(table, count, _classes([0, 0], np.argsort(count)), board, limits)
    return counter.budget if counter and counter.rest.is_harmless else None


def minimised(table: TransitionTable, limits: Limits) -> TransitionTable | None:
    """One state for all that act alike (Moore's algorithm), if that leaves at most half of them."""
    if len(table) <= 2:
        return None
    after = table.after.reshape(len(table), -1)
    weights = np.random.default_rng(0).integers(2**64, size=after.shape[1] + 1, dtype=np.uint64)
    # A random sum stands for a row, since sorting whole rows is slow.
    labels: Array = table.accepts.astype(np.uint64)
    if table.has_costs:
        labels += _scrambled(table.cost.reshape(after.shape).view(np.uint64)) @ weights[1:]
    count = 0
    for _ in range(_MOST_REFINEMENTS):
        limits.check_time()
        distinct, labels = np.unique(labels, return_inverse=True)
        if 2 * len(distinct) > len(table):
            return None
        if len(distinct) == count:
            classes = _classes(labels.tolist(), order=np.arange(len(table)))
            merged = _quotient(table, classes)
            return merged if _agrees(table, merged, classes, runs_out=False) else None
        count, marks = len(distinct), _scrambled(np.append(labels + 1, 0).astype(np.uint64))
        labels = marks[after] @ weights[1:] + marks[:-1] * weights[0]
    return None


def ranked(table: TransitionTable, fields: NumericFields, limits: Limits) -> TransitionTable | None:
    """The table with standings, if more of some number in its states, or less, is never worse.

    That holds for a timer or a cooldown, which no budget describes.
    """
    if len(table) <= _FEWEST_TO_RANK:
        return None
    for values, rests in fields:
        by_rest = _classes(rests, order=np.arange(len(table))).of_state
        # The rest may only follow the number, as a flag for "the timer is running" does.
        for groups, ranks in product((by_rest, 0 * by_rest), (values, values.max() - values)):
            limits.check_time()
            if 4 * groups.max() < len(table) and _higher_is_never_worse(table, groups, ranks):
                standings = list(zip(groups.tolist(), ranks.tolist(), strict=True))
                return copy_with(table, standings=standings)
    return None


def _higher_is_never_worse(table: TransitionTable, groups: Array, ranks: Array) -> bool:
    """Compares each state with the next higher one of its group."""
    order = np.lexsort((ranks, groups))
    are_peers = groups[order[:-1]] == groups[order[1:]]
    low, high = order[:-1][are_peers], order[1:][are_peers]
    if (ranks[low] == ranks[high]).any() or (table.accepts[low] & ~table.accepts[high]).any():
        return False
    low_next, high_next = table.after[low], table.after[high]
    keeps_up = (high_next != NO_STATE) & (groups[high_next] == groups[low_next])
    keeps_up &= (ranks[high_next] >= ranks[low_next]) & (table.cost[high] <= table.cost[low])
    return bool(keeps_up.all(where=low_next != NO_STATE))


def _scrambled(numbers: Array) -> Array:
    mixed: Array = (numbers ^ numbers >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(29)
    return mixed


def _numeric_fields(states: Sequence[Hashable]) -> Iterator[tuple[Array, list[Hashable]]]:
    """Each field that is a number in all states, in steps of 1, with the states less that field."""
    try:
        records = list(map(_fields, states))
        if len(set(map(len, set(records)))) > 1:
            return
    except (AttributeError, TypeError):  # a field is not set, or is not hashable
        return
    for place, column in enumerate(zip(*records, strict=True)):
        distinct = set(column) - {None}
        if len(distinct) < 2 or not all(map(_is_number, distinct)):
            continue
        ordered = np.array(sorted(distinct), float)
        if np.ptp(ordered) < _LARGEST_LIMIT * (gap := np.diff(ordered).min()):
            numbers = np.array(column, float)
            rests: list[Hashable] = [record[:place] + record[place + 1 :] for record in records]
            # None, as for a timer that is off, may stand for either end.
            ends = [ordered[0] - gap, ordered[-1] + gap] if np.isnan(numbers).any() else [0]
            for filled in (np.nan_to_num(numbers, nan=end) for end in ends):
                yield np.rint((filled - filled.min()) / gap).astype(np.int32), rests


def _is_number(value: object) -> bool:
    value = value.item() if isinstance(value, np.generic) else value
    return isinstance(value, int | float) and abs(value) < 2**53


def _fields(state: Any) -> tuple[Any, ...]:
    if dataclasses.is_dataclass(state):
        return tuple([getattr(state, f.name) for f in dataclasses.fields(state) if f.compare])
    return tuple(state) if isinstance(state, tuple) else (state,)


def _classes(labels: Iterable[Hashable], order: Array) -> _Classes:
    """States with equal labels make a class, for which the first of them in `order` stands."""
    numbers: dict[Hashable, int] = {}
    of_state = np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.int32)
    return _Classes(of_state, order[np.unique(of_state[order], return_index=True)[1]])


def _quotient(table: TransitionTable, classes: _Classes) -> TransitionTable:
    members = classes.members
    return TransitionTable(
        table.symbols,
        table.landmarks,
        [table.states[member] for member in members.tolist()],
        _next_classes(table.after[members], classes),
        table.cost[members],
        table.accepts[members],
    )


def _next_classes(after: Array, classes: _Classes) -> Array:
    return np.append(classes.of_state, np.int32(NO_STATE)).take(after)


def _agrees(
    table: TransitionTable, quotient: TransitionTable, classes: _Classes, runs_out: Mask | bool
) -> bool:
    """Whether the quotient does just what the table does, once it too refuses where `runs_out`."""
    own = classes.of_state
    expected = np.where(runs_out, NO_STATE, quotient.after[own])
    return (
        np.array_equal(table.accepts, quotient.accepts[own])
        and np.array_equal(_next_classes(table.after, classes), expected)
        and not (table.has_costs and ((table.cost != quotient.cost[own]) & (expected >= 0)).any())
    )


def _fit_counter(
    table: TransitionTable, count: Array, classes: _Classes, board: Board, limits: Limits
) -> Counter | None:
    """`count` is what each state has spent. The members of `classes` have spent least."""
    if len(classes.members) == len(table):
        return None
    rest, limit, own = _quotient(table, classes), int(count.max()), classes.of_state
    before, allowed = count[:, None, None], table.after != NO_STATE
    change = count[table.after] - before

    # Floor has no price, so it shows what a move itself spends. A blocked move may spend anything.
    is_known = allowed[classes.members, :, 0]
    spends = is_known & (change[classes.members, :, 0] > 0)
    spends |= ~is_known & spends.any(axis=0)
    by_move = spends[own, :, None].astype(np.int32)

    # A tile's price is at least what it adds, and too much for every state that it refuses.
    enters = table.symbols.moves_enter[:, None]
    ran_out, change = ~allowed & (rest.after != NO_STATE)[own], change - by_move
    limits.check_time()
    lacking = np.where(ran_out, limit + 1 - before - by_move, change)
    prices = lacking.max(axis=(0, 1), where=(allowed | ran_out) & enters, initial=0)
    refills = (prices - change).max(axis=(0, 1), where=allowed & enters, initial=0)
    prices[0] = refills[0] = 0
    tiles = np.append(np.arange(len(table.symbols.tiles)), table.symbols.of_cell[table.landmarks])

    limits.check_time()
    paid = before + by_move + prices[tiles] * enters
    as_predicted = count[table.after] == np.maximum(paid - refills[tiles] * enters, 0)
    if (allowed & ~as_predicted).any() or not _agrees(table, rest, classes, paid > limit):
        return None

    def by_real_tile(amounts: Array) -> tuple[tuple[str, int], ...]:
        by_symbol = zip(table.symbols.tiles, amounts.tolist(), strict=False)
        return board.by_seen_tile({seen: amount for seen, amount in by_symbol if amount})

    moves = tuple(m for m, always in zip(board.moves, spends.all(axis=0), strict=True) if always)
    spend, amount = Consumption(moves, prices=by_real_tile(prices)), limit - int(count[0])
    counter = Counter(rest, Resource("count", amount, limit, spend, by_real_tile(refills)), spends)
    varying = [board.moves[index] for index in counter.varying_moves]
    return None if WAIT in varying or len(board.moves) + len(varying) > MAX_MOVES else counter

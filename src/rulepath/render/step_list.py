"""A route as a table with a line for each run of one move."""

from __future__ import annotations

from itertools import pairwise

from rulepath.arguments import counted
from rulepath.model.wording import number
from rulepath.quick_typing import NamedTuple
from rulepath.render.journey import Journey
from rulepath.render.words import aligned

MOST_STEPS = 24  # unless more are asked for
# A run ends at one of these, so that its line gives the place.
_NOTED = ("broken wall", "pickup", "state change")


class Entry(NamedTuple):
    text: str
    note: str = ""

    def __str__(self) -> str:
        return f"{self.text}  {self.note}".rstrip()


def step_list(journey: Journey, most: int) -> list[Entry]:
    """A heading, the start, and at most `most` runs: of more, the first and the last."""
    if not most or not journey.actions:
        return []
    notes: dict[int, list[str]] = {}
    for event in _NOTED:
        for moment in journey.events.get(event, ()):
            notes.setdefault(moment, []).append(event)
    for moment in journey.history.changes if journey.history else ():
        notes.setdefault(moment, [])
    names = [journey.move_names[action] for action in journey.actions]
    changes = [at for at, (a, b) in enumerate(pairwise(names), 1) if a != b or at in notes]
    runs = list(pairwise([0, *changes, len(names)]))
    left_out = max(0, len(runs) - most)
    before_gap = most - most // 3
    runs[before_gap : before_gap + left_out] = []

    rows = [["tick", "step", "cell", "cost", *(column.name for column in journey.columns)]]
    rows.append(_row(journey, 0, "start"))
    for begin, end in runs:
        rows.append(_row(journey, end, names[begin] + f" x{end - begin}" * (end - begin > 1)))
    numeric = [True, False, False, True, *(column.cap is not None for column in journey.columns)]
    heading, start, *rest = aligned(rows, numeric)
    lines = [Entry(heading), Entry(start)]
    for text, (_, end) in zip(rest, runs, strict=True):
        done = journey.history.in_words(end) if journey.history else []
        lines.append(Entry(text, ", ".join([*notes.get(end, ()), *done])))
    if left_out:
        gap = f"... {counted(left_out, 'more line')}; --steps {len(runs) + left_out} lists all"
        lines.insert(2 + before_gap, Entry(gap))
    return lines


def _row(journey: Journey, moment: int, step: str) -> list[str]:
    cell = str(journey.cells[moment]) if moment < len(journey.cells) else "outside"
    cost = journey.costs[moment]
    return [
        str(journey.first_tick + moment),
        step,
        cell,
        number(int(cost) if cost % 1 == 0 else cost),
        *(column.text(column.values[moment]) for column in journey.columns),
    ]

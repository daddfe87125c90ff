"""The stand-ins for the names of `typing` do all that programs can ask of the real ones."""

from __future__ import annotations

import inspect
import re
import typing
from collections.abc import Iterable
from pathlib import Path

import pytest

import rulepath as rp
from rulepath import quick_typing


def _span(base):
    class Span(base):
        """Two ends."""

        first: int
        last: int | None = None
        UNIT = "cells"

        @property
        def length(self):
            return self.last - self.first

        def __repr__(self):
            return f"{self.first}..{self.last}"

    return Span


@pytest.mark.parametrize(
    "look",
    [
        lambda cls: (cls.__name__, cls.__qualname__, cls.__module__, cls.__doc__, cls.__bases__),
        lambda cls: (cls._fields, cls._field_defaults, cls.__match_args__, cls.__slots__),
        lambda cls: (cls(1), cls(last=2, first=1)._replace(first=0), cls(1, 4).length, cls.UNIT),
        lambda cls: (repr(cls(1, 2)), list(inspect.signature(cls).parameters)),
        typing.get_type_hints,
    ],
)
def test_a_class_looks_the_same_on_either_base(look):
    assert look(_span(quick_typing.NamedTuple)) == look(_span(typing.NamedTuple))


@pytest.mark.parametrize(
    ("annotated", "name", "hint"),
    [
        (rp.Rule.step, "return", object | rp.Blocked),
        (rp.Rule, "landmarks", Iterable[object]),
        (rp.Moves.eight, "corners", typing.Literal["never", "one", "always"]),
        (rp.MovingWalls.__init__, "timing", typing.Literal["alternate", "simultaneous"]),
        (rp.Moves.eight, "wait", bool | None),
        (rp.BreakWalls.with_amount, "amount", int),
        (rp.Step, "move", rp.Move),
    ],
)
def test_hints_can_be_read(annotated, name, hint):
    assert typing.get_type_hints(annotated)[name] == hint


def test_every_user_of_named_tuple_keeps_its_annotations_in_the_class_body():
    sources = {path: path.read_text("utf-8") for path in Path(rp.__file__).parent.rglob("*.py")}
    users = [path for path in sources if re.search("quick_typing import .*Named", sources[path])]
    assert users
    assert [path for path in users if "__future__ import annotations" not in sources[path]] == []


def test_a_rule_can_be_generic_in_a_programs_own_variable():
    state = typing.TypeVar("state")

    class Own(rp.Rule[state], typing.Generic[state]):
        pass

    assert Own.__parameters__ == (state,)
    assert rp.find_path("S.G", rules=[Own[int]()]).cost == 2

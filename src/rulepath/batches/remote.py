"""Carries a chunk to another process, and its results back.

A chunk is one pickle, so what its items share is sent once. Grids, rules and classes that came from
the caller go back as numbers. That saves time, and a class that was sent by value comes home as
itself, where cloudpickle would overwrite its methods with copies.
"""

from __future__ import annotations

import io
import pickle
import traceback
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from time import monotonic
from types import FunctionType
from typing import Any

from rulepath.batches.chunk import Report, run_chunk
from rulepath.errors import Error, InputError
from rulepath.grid import Grid
from rulepath.model.rule import Rule
from rulepath.moves import Moves
from rulepath.route import Route
from rulepath.search.detached import detached
from rulepath.search.trace import Replay

_KEPT = (type, FunctionType, Grid, Moves, Rule)


class RemoteCall:
    """The caller's end. With `by_value`, code that a worker cannot import is sent as well."""

    def __init__(self, by_value: bool) -> None:
        self.by_value = by_value
        self._kept: list[Any] = []

    def pack(self, work: Callable[[Any], Any], items: Sequence[Any]) -> bytes:
        def note(thing: Any) -> Any:
            if isinstance(thing, _KEPT):
                self._kept.append(thing)
            return NotImplemented

        try:
            # The list comes last, so it is full by its turn and holds only back references.
            return _dumps((work, items, self._kept), note, self.by_value)
        except Exception as error:
            raise InputError(f"this cannot be sent to a worker: {_described(error)}") from error

    def unpack(self, reply: bytes) -> Report:
        unpickler = _Unpickler(io.BytesIO(reply))
        unpickler.kept = self._kept
        try:
            return Report(*unpickler.load())
        except Exception as error:
            raise Error(f"the worker's answer cannot be read: {_described(error)}") from error


class _Unpickler(pickle.Unpickler):
    kept: list[Any]

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _kept_by_caller.__name__):
            return self.kept.__getitem__
        return super().find_class(module, name)


def run_remotely(packed: bytes, by_value: bool, _serial: str) -> bytes:
    """The worker's end. Dask would run equal calls only once, so each has a serial of its own."""
    began = monotonic()
    try:
        work, items, kept = pickle.loads(packed)
    except Exception as error:
        raise InputError(f"a worker cannot load this: {_described(error)}") from None
    numbers = {id(thing): number for number, thing in enumerate(kept)}

    def shorten(thing: Any) -> Any:
        if id(thing) in numbers:
            return _kept_by_caller, (numbers[id(thing)],)
        if isinstance(thing, Route) and isinstance(thing.trace, Replay):
            return Route, (thing.cost, detached(thing.trace))
        return NotImplemented

    def dumps(thing: Any) -> bytes:
        return _dumps(thing, shorten, by_value)

    results, _, held = run_chunk(work, items)
    results = [_portable(r, by_value) if isinstance(r, Exception) else r for r in results]
    try:
        return dumps((results, monotonic() - began, held))
    except Exception:
        return dumps(([_sendable(r, dumps) for r in results], monotonic() - began, held))


def _kept_by_caller(number: int) -> Any:
    """Only a name in a reply: `_Unpickler` looks the number up."""
    raise NotImplementedError


def _dumps(thing: Any, reduce: Callable[[Any], Any], by_value: bool) -> bytes:
    file = io.BytesIO()
    pickler = _pickler_type(by_value)(file, pickle.HIGHEST_PROTOCOL)
    pickler.reduce = reduce
    pickler.dump(thing)
    return file.getvalue()


@cache
def _pickler_type(by_value: bool) -> Any:
    """A pickler that first offers each object to its attribute `reduce`."""
    base: Any = import_module("cloudpickle").Pickler if by_value else pickle.Pickler

    class Pickler(base):  # type: ignore[misc]
        def reducer_override(self, thing: Any) -> Any:
            reduced = self.reduce(thing)
            if reduced is NotImplemented and by_value:
                return super().reducer_override(thing)
            return reduced

    return Pickler


def _portable(error: Exception, by_value: bool) -> Exception:
    """The error with its traceback as a note, or a stand-in if pickling would spoil it."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    error.__traceback__ = error.__cause__ = error.__context__ = None  # Dask would pickle these
    try:
        copy = pickle.loads(_dumps(error, lambda _: NotImplemented, by_value))
        survives = _described(copy) == _described(error)
    except Exception:
        survives = False
    if not survives:
        error = Error(_described(error))
    if frames:
        error.add_note(f"On the worker:\n{frames.rstrip()}")
    return error


def _sendable(result: Any, dumps: Callable[[Any], bytes]) -> Any:
    """A route whose rules cannot be pickled goes with its steps written out instead."""
    try:
        dumps(result)
    except Exception:
        try:
            result = Route(*result.stored())
            dumps(result)
        except Exception as error:
            return InputError(f"the route cannot be sent back: {_described(error)}")
    return result


def _described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"

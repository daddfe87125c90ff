"""Pickles that hold only public names and arguments, so that files and fields can change freely.

Pickles name `named` and `rebuild`, which must therefore stay here. Version 0.1.0 stored private
names instead; released.py reads those.
"""

from __future__ import annotations

import copyreg
import enum
import sys
from functools import cache, cached_property, reduce

from rulepath.quick_typing import Any, TypeAlias

Recipe: TypeAlias = tuple[Any, ...]  # what `__reduce__` returns

# The modules of the classes that users get from the package, though it does not export them.
_UNEXPORTED = {
    "BoardStates": "snapshot",
    "Frame": "formats.metres",
    "Keyring": "rules.keys",
    "MetricProblem": "formats.metres",
    "MovingAIWater": "rules.moving_ai_water",
}
_fields_built: dict[type, set[str]] = {}  # the attributes that each constructor is known to set


def own_module(name: str) -> Any:
    """Imports one such as "rules.keys". Loading `importlib` for this would slow a short command."""
    __import__(full_name := f"rulepath.{name}")
    return sys.modules[full_name]


@cache
def named(name: str) -> Any:
    """What a name such as "WAIT" or "Grid.from_codes" stands for."""
    home = _UNEXPORTED.get(name)
    return reduce(getattr, name.split("."), own_module(home) if home else sys.modules["rulepath"])


def rebuild(name: str, args: tuple[Any, ...], options: Any = None, subclass: Any = None) -> Any:
    """Calls a public function or class. With `subclass`, the result is an instance of that."""
    made = named(name)(*args, **options or {})
    if subclass is None:
        return made
    thing = object.__new__(subclass)  # its own `__init__` may take anything
    vars(thing).update(vars(made))
    return thing


def call(name: str, /, *args: Any, **options: Any) -> Recipe:
    """The `__reduce__` of a value that this call makes again."""
    return rebuild, (name, args, options) if options else (name, args)


def search_again(analysis: str, problem: Any, **options: Any) -> Recipe:
    """For a result in the kernel's own layout. It fitted once, so it gets no limit on memory."""
    return call(analysis, problem, **options, max_memory=float("inf"))


def by_constructor(thing: Any, method: str = "", /, **given: Any) -> Recipe:
    """A `__reduce__` that calls the class, or its class method `method`.

    Each argument that is not `given` is the attribute of the same name. Attributes that the
    constructor does not set, such as those of a user's subclass, are stored beside them.
    """
    base = public_base(type(thing))
    if base is None:  # a class that only the package itself uses
        return copyreg.__newobj__, (type(thing),), thing.__getstate__()  # type: ignore[attr-defined]
    name = f"{base.__name__}.{method}" if method else base.__name__
    positional, keyword = parameters(name)
    args = tuple([given[key] if key in given else getattr(thing, key) for key in positional])
    options = {key: given[key] if key in given else getattr(thing, key) for key in keyword}
    if isinstance(thing, tuple):
        return rebuild, (name, args)
    state, built = thing.__getstate__(), _fields_built.setdefault(base, set())
    if isinstance(state, dict):
        if not state.keys() <= built:
            built.update(vars(rebuild(name, args, options)))
            built.update(k for k in state if isinstance(getattr(base, k, None), cached_property))
        state = {key: value for key, value in state.items() if key not in built} or None
    return rebuild, (name, args, options, None if type(thing) is base else type(thing)), state


class PublicConstant(enum.Enum):
    """Each member is exported by the package, and is shown and pickled as that name."""

    def __repr__(self) -> str:
        return self.name

    def __reduce_ex__(self, protocol: object) -> Recipe:
        return named, (self.name,)


class PickledByConstructor:
    """The base of a public class that keeps each argument as an attribute of the same name."""

    def __reduce__(self) -> Recipe:
        return by_constructor(self)

    def __setstate__(self, state: Any) -> None:
        fields, slots = state if isinstance(state, tuple) else (state, {})
        if not vars(self) and public_base(type(self)):  # no constructor ran: 0.1.0 stored it
            fields = own_module("released").upgrade(self, dict(fields))
        vars(self).update(fields or {})
        for key, value in slots.items():
            object.__setattr__(self, key, value)


def public_base(cls: type) -> type | None:
    """The package's class that `cls` is or extends, if a pickle may name it."""
    ours = next(base for base in cls.__mro__ if base.__module__.startswith("rulepath."))
    known = ours.__name__ in _UNEXPORTED or hasattr(sys.modules["rulepath"], ours.__name__)
    return ours if known else None


@cache
def parameters(name: str) -> tuple[list[str], list[str]]:
    """The names of a constructor's positional parameters, and of its keyword-only ones."""
    import inspect

    listed = inspect.signature(named(name)).parameters.values()
    keyword = [each.name for each in listed if each.kind is each.KEYWORD_ONLY]
    return [each.name for each in listed if each.name not in keyword], keyword


class ReleasedModules:
    """Lets `pickle` import the modules that 0.1.0 had and this version has not."""

    @staticmethod
    def find_spec(name: str, *_: object) -> Any:
        ours = name.startswith("rulepath.")
        return own_module("released").module_spec(name) if ours else None

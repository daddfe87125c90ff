"""`--rule file.py:Name`, the one way in which the command runs a user's code."""

from __future__ import annotations

import re
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import lru_cache
from itertools import filterfalse
from pathlib import Path
from types import ModuleType

from rulepath.cli.input_files import naming, read_bytes
from rulepath.errors import Error, InputError
from rulepath.model.rule import Rule
from rulepath.quick_typing import NamedTuple

_OWN = re.compile(r".+:[^\W\d]\w*")


class Source(NamedTuple):
    """A file of rules, in a form that can go to a worker that does not have it."""

    path: str
    folder: str
    code: bytes


def is_built_in(spec: str) -> bool:
    """Whether a `--rule` is `Name` or `Name(...)`. The functions below pass over those."""
    return bool(re.fullmatch(r"\s*[\w-]+\s*(\(.*)?", spec, re.DOTALL)) and not _OWN.fullmatch(spec)


def rule_name(spec: str) -> str:
    """A `--rule` without the path of its file."""
    return spec if is_built_in(spec) else spec.rpartition(":")[2]


def rule_sources(specs: Iterable[str]) -> tuple[Source, ...]:
    sources: dict[str, Source] = {}
    for spec in filterfalse(is_built_in, specs):
        path, _, name = spec.rpartition(":")
        if not path or not name.isidentifier():
            raise InputError(
                f"--rule takes FILE.py:NAME, such as rules.py:NoLongRuns, or a built-in rule, "
                f"such as 'Keys(\"ab\")', not {spec!r}"
            )
        if path not in sources:
            with naming(path):
                sources[path] = Source(path, str(Path(path).resolve().parent), read_bytes(path))
    return tuple(sources.values())


def load_rules(specs: Sequence[str], sources: Iterable[Source]) -> tuple[Rule, ...]:
    modules, rules = {}, []
    with blaming(specs):
        for source in sources:
            with naming(source.path):
                modules[source.path] = _run(source)
        for path, _, name in (spec.rpartition(":") for spec in filterfalse(is_built_in, specs)):
            with naming(path):
                rules.append(_rule(modules[path], name))
    return tuple(rules)


def shared_rules(specs: tuple[str, ...], sources: tuple[Source, ...]) -> tuple[Rule, ...]:
    """As `load_rules`, but a worker runs the files once, whatever its threads and levels."""
    with _loading:
        return _remembered_rules(specs, sources)


_loading = threading.Lock()
_remembered_rules = lru_cache(maxsize=8)(load_rules)


@contextmanager
def blaming(specs: Iterable[str]) -> Iterator[None]:
    """Report a failure in the files of `specs` by its line, and keep their prints off stdout."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Error, MemoryError):
        raise
    except Exception as error:
        if message := blame(error, specs):
            raise InputError(message) from None
        raise


def blame(error: BaseException, specs: Iterable[str]) -> str | None:
    """The place and cause of an error, if it arose in the files of `specs`."""
    import traceback

    paths = {spec.rpartition(":")[0] for spec in specs}
    places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
    cause = str(error)
    if isinstance(error, SyntaxError):
        places, cause = [(error.filename or "", error.lineno)], error.msg
    for path, line in reversed(places):
        if path in paths:
            return f"{path}: line {line}: {type(error).__name__}: {cause}"
    return None


def _run(source: Source) -> ModuleType:
    if b"\0" in source.code:
        raise InputError("Python cannot read this; save the file as UTF-8")
    module = ModuleType(f"rulepath_rules_{len(sys.modules)}")
    module.__file__ = source.path
    sys.modules[module.__name__] = module  # dataclasses look their module up
    sys.path.append(source.folder)  # for the modules beside it
    exec(compile(source.code, source.path, "exec", dont_inherit=True), vars(module))
    return module


def _rule(module: ModuleType, name: str) -> Rule:
    rules = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, Rule) or (isinstance(value, type) and Rule in value.__mro__[1:])
    }
    if name not in rules:
        raise InputError(f"no rule is named {name!r}; its rules are: {', '.join(rules) or 'none'}")
    found = rules[name]
    if isinstance(found, Rule):
        return found
    import inspect

    try:
        inspect.signature(found).bind()
    except TypeError:
        raise InputError(
            f"{name} needs arguments; add a line such as `rule = {name}(...)` and name `rule`"
        ) from None
    made: Rule = found()
    return made

"""Names from `typing` for the modules that a first search loads, without importing `typing`.

That import takes longer than most searches. Type checkers see the real names. At run time `Any`,
`Self`, `Protocol` and type variables are just `object`. `Literal[...]` and `ClassVar[...]` are the
real ones and so do import `typing`: write an alias of them in quotes.
"""

from collections import namedtuple
from types import GenericAlias

TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import Any as Any
    from typing import ClassVar as ClassVar
    from typing import Generic as Generic
    from typing import Literal as Literal
    from typing import NamedTuple as NamedTuple
    from typing import NoReturn as NoReturn
    from typing import ParamSpec as ParamSpec
    from typing import Protocol as Protocol
    from typing import Self as Self
    from typing import TextIO as TextIO
    from typing import TypeAlias as TypeAlias
    from typing import cast as cast

    from typing_extensions import TypeVar as TypeVar  # every type checker has it; it takes default=
else:
    Any = NoReturn = Protocol = Self = TextIO = TypeAlias = object

    def TypeVar(name, **options):
        return object

    def ParamSpec(name):
        return ...

    def cast(hint, value):
        return value

    class _ImportedOnUse:
        def __init__(self, name):
            self._name = name

        def __getitem__(self, arguments):
            import typing

            return getattr(typing, self._name)[arguments]

    ClassVar, Literal = _ImportedOnUse("ClassVar"), _ImportedOnUse("Literal")

    class Generic:  # the real one would also break a program's `class Own(Generic[T], Rule)`
        __class_getitem__ = classmethod(GenericAlias)

    class _MakesNamedTuples(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = body["__annotations__"]
            # Type checkers see to it that the fields with defaults come last.
            defaults = [body.pop(field) for field in fields if field in body]
            made = namedtuple(name, fields, defaults=defaults, module=body.pop("__module__"))
            made.__new__.__annotations__ = fields
            for key, member in body.items():
                setattr(made, key, member)
            return made

    class NamedTuple(metaclass=_MakesNamedTuples):
        """Unlike the real one it does not compile its annotations, and cannot be generic.

        From Python 3.14 on, it sees them only under `from __future__ import annotations`.
        """

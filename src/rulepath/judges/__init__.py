"""Judge problems. Each module holds one `Judge`, and no search."""

from __future__ import annotations

from rulepath.arguments import shown
from rulepath.errors import InputError
from rulepath.judges.judge import Judge
from rulepath.pickling import own_module

_NUMBERS = (
    2206,
    16954,
    19952,
    1194,
    1261,
    1600,
    1726,
    2178,
    3055,
    4179,
    4485,
    5427,
    6593,
    14442,
    16933,
    17836,
)
NAMES = tuple(f"boj{number}" for number in _NUMBERS)


def full_name(name: str) -> str:
    """The entry of `NAMES` for `name`, which may lack its "boj"."""
    full = "boj" + name.lower().removeprefix("boj")
    if full not in NAMES:
        raise InputError(
            f"no judge problem is called {shown(name)}; `rulepath judge --list` names them, "
            "and `rulepath stress --template` starts a task file for any other"
        )
    return full


def find_judge(name: str) -> Judge:
    """The problem called `name`. Only that one is imported."""
    judge: Judge = own_module(f"judges.{full_name(name)}").JUDGE
    return judge

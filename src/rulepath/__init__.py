"""Exact shortest paths on grids whose rules carry state.

>>> import rulepath as rp
>>> rp.find_path("S#.G", rules=[rp.BreakWalls(1)]).cost
3
"""

import sys as _sys

from rulepath import display as _display
from rulepath.pickling import ReleasedModules as _ReleasedModules
from rulepath.pickling import own_module as _own_module
from rulepath.quick_typing import TYPE_CHECKING

# For type checkers and editors; `as` tells them that a name is exported.
if TYPE_CHECKING:
    from rulepath.analysis.audit import Audit as Audit
    from rulepath.analysis.audit import audit as audit
    from rulepath.analysis.bottleneck import bottleneck as bottleneck
    from rulepath.analysis.check import Verdict as Verdict
    from rulepath.analysis.check import check as check
    from rulepath.analysis.counting import CheapestRoutes as CheapestRoutes
    from rulepath.analysis.counting import cheapest_routes as cheapest_routes
    from rulepath.analysis.explain import Explanation as Explanation
    from rulepath.analysis.explain import Table as Table
    from rulepath.analysis.explain import explain as explain
    from rulepath.analysis.flow_field import FlowField as FlowField
    from rulepath.analysis.flow_field import flow_field as flow_field
    from rulepath.analysis.needs import Mechanic as Mechanic
    from rulepath.analysis.soft_locks import SoftLocks as SoftLocks
    from rulepath.analysis.soft_locks import soft_locks as soft_locks
    from rulepath.analysis.territories import territories as territories
    from rulepath.analysis.tradeoffs import Tradeoff as Tradeoff
    from rulepath.analysis.tradeoffs import tradeoffs as tradeoffs
    from rulepath.analysis.why_not import Diagnosis as Diagnosis
    from rulepath.analysis.why_not import Fix as Fix
    from rulepath.analysis.why_not import why_not as why_not
    from rulepath.analysis.within import within as within
    from rulepath.batches.many import solve_many as solve_many
    from rulepath.errors import Error as Error
    from rulepath.errors import InputError as InputError
    from rulepath.errors import LimitError as LimitError
    from rulepath.formats.level_writer import save as save
    from rulepath.formats.loading import list_levels as list_levels
    from rulepath.formats.loading import load as load
    from rulepath.grid import Grid as Grid
    from rulepath.model.board_rule import BoardRule as BoardRule
    from rulepath.model.rule import BLOCKED as BLOCKED
    from rulepath.model.rule import Blocked as Blocked
    from rulepath.model.rule import Rule as Rule
    from rulepath.model.view import Place as Place
    from rulepath.model.view import View as View
    from rulepath.moves import WAIT as WAIT
    from rulepath.moves import Move as Move
    from rulepath.moves import Moves as Moves
    from rulepath.places import Beside as Beside
    from rulepath.places import Weighted as Weighted
    from rulepath.problem import Problem as Problem
    from rulepath.problem import distances as distances
    from rulepath.problem import find_path as find_path
    from rulepath.render.drawing import draw as draw
    from rulepath.route import ANYWHERE as ANYWHERE
    from rulepath.route import OUTSIDE as OUTSIDE
    from rulepath.route import Route as Route
    from rulepath.route import Step as Step
    from rulepath.rules.average_costs import AverageCosts as AverageCosts
    from rulepath.rules.break_walls import BreakWalls as BreakWalls
    from rulepath.rules.budget import Budget as Budget
    from rulepath.rules.chaser import Chaser as Chaser
    from rulepath.rules.checkpoints import Checkpoints as Checkpoints
    from rulepath.rules.clearance import Clearance as Clearance
    from rulepath.rules.climb_limit import ClimbLimit as ClimbLimit
    from rulepath.rules.collect import Collect as Collect
    from rulepath.rules.crumble import Crumble as Crumble
    from rulepath.rules.deadline import Deadline as Deadline
    from rulepath.rules.facing import Facing as Facing
    from rulepath.rules.guards import Guards as Guards
    from rulepath.rules.hazard import Hazard as Hazard
    from rulepath.rules.keys import Keys as Keys
    from rulepath.rules.moving_walls import MovingWalls as MovingWalls
    from rulepath.rules.one_way import OneWay as OneWay
    from rulepath.rules.opens_at import OpensAt as OpensAt
    from rulepath.rules.portals import Portals as Portals
    from rulepath.rules.push import Push as Push
    from rulepath.rules.schedule import Schedule as Schedule
    from rulepath.rules.size import Size as Size
    from rulepath.rules.slide import Slide as Slide
    from rulepath.rules.special_moves import SpecialMoves as SpecialMoves
    from rulepath.rules.stamina import Stamina as Stamina
    from rulepath.rules.switches import Switches as Switches
    from rulepath.rules.thin_walls import ThinWalls as ThinWalls
    from rulepath.rules.wrap_edges import WrapEdges as WrapEdges
    from rulepath.snapshot import Snapshot as Snapshot

__version__ = "0.1.0"

_sys.meta_path.append(_ReleasedModules)

# Each name is imported on first use, so that a command waits only for what it needs. A name that
# is not listed here is a rule, in the file of its name in rules/.
_NAMES_BY_HOME = {
    "errors": "Error InputError LimitError",
    "grid": "Grid",
    "model.board_rule": "BoardRule",
    "model.rule": "BLOCKED Blocked Rule",
    "model.view": "Place View",
    "moves": "WAIT Move Moves",
    "places": "Beside Weighted",
    "problem": "Problem distances find_path",
    "route": "ANYWHERE OUTSIDE Route Step",
    "snapshot": "Snapshot",
    "analysis.bottleneck": "bottleneck",
    "analysis.territories": "territories",
    "analysis.check": "Verdict check",
    "analysis.counting": "CheapestRoutes cheapest_routes",
    "analysis.explain": "Explanation Table explain",
    "analysis.flow_field": "FlowField flow_field",
    "analysis.audit": "Audit audit",
    "analysis.needs": "Mechanic",
    "analysis.soft_locks": "SoftLocks soft_locks",
    "analysis.tradeoffs": "Tradeoff tradeoffs",
    "analysis.why_not": "Diagnosis Fix why_not",
    "analysis.within": "within",
    "render.drawing": "draw",
    "formats.loading": "list_levels load",
    "formats.level_writer": "save",
    "batches.many": "solve_many",
}
_HOMES = {name: home for home, names in _NAMES_BY_HOME.items() for name in names.split()}


def _load_viewer() -> _display.Viewer:
    from rulepath.render import viewer

    return viewer


_display.load_viewer = _load_viewer

if not TYPE_CHECKING:  # a type checker would take any misspelt name for a lazy one

    def __getattr__(name):
        if name == "__all__":
            value = sorted([*_HOMES, *_rule_names()])
        elif name in _HOMES:
            value = getattr(_own_module(_HOMES[name]), name)
        elif (value := _rule(name)) is None:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = value
        return value

    def __dir__():
        return sorted({*globals(), *_sys.modules[__name__].__all__})

    def _rule(name):
        """The class of that name in its own file, as `OneWay` is in rules/one_way.py, or None."""
        if not (name.isalnum() and name[0].isupper()):
            return None
        file = "".join(f"_{letter}" if letter.isupper() else letter for letter in name)[1:].lower()
        try:
            return getattr(_own_module(f"rules.{file}"), name, None)
        except ModuleNotFoundError as error:
            if error.name != f"{__name__}.rules.{file}":
                raise
            return None

    def _rule_names():
        from pkgutil import iter_modules

        files = iter_modules(_own_module("rules").__path__)
        return filter(_rule, (file.name.title().replace("_", "") for file in files))


del TYPE_CHECKING

"""`rulepath scen`"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from rulepath.arguments import counted
from rulepath.cli.common import add_limit_flags, limits_of
from rulepath.cli.input_files import naming, read_bytes
from rulepath.cli.progress import progress_bar
from rulepath.errors import within
from rulepath.formats.loading import load
from rulepath.formats.scenario import Trial, find_map_file, read_trials
from rulepath.problem import Problem


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = """\
Rows with an end on a blocked cell are reported and skipped. The exit status is 1 only
if a length differs: by over 0.006, and by over six parts in a million. The map is sought
from the scenario's folder, by the row's path and then by its bare name.

examples:
  rulepath scen arena.map.scen
  rulepath scen scenarios/arena.map.scen --map maps/arena.map
"""
    parser.add_argument("file", metavar="FILE", help="the scenario, or - for standard input")
    parser.add_argument("--map", metavar="FILE", help="default: the map that each row names")
    add_limit_flags(parser)


def run(args: argparse.Namespace) -> int:
    with naming(args.file):
        trials = read_trials(read_bytes(args.file))
        problems = _problems(trials, args)
    differing = blocked = 0
    for trial in _with_progress(trials):
        problem = problems[trial.map_name]
        grid, ends = problem.grid, {"start": trial.start, "goal": trial.goal}
        if walled := [end for end, cell in ends.items() if grid[cell] in grid.tilemap.wall_tiles]:
            blocked += 1
            row, col = ends[walled[0]]
            print(f"line {trial.line}: the {walled[0]}, x {col} and y {row}, is blocked")
            continue
        route = problem.solve(trial.start, trial.goal, **limits_of(args))
        if route is None or not trial.agrees(route.cost):
            differing += 1
            found = "no route" if route is None else f"{route.cost:.10g}"
            print(f"line {trial.line}: published {trial.length:.10g}, found {found}")
    print(
        f"{counted(len(trials), 'row')}: {len(trials) - differing - blocked} matching, "
        f"{differing} differing, {blocked} with an end on a blocked cell"
    )
    return 1 if differing else 0


def _with_progress(trials: list[Trial]) -> Iterator[Trial]:
    with progress_bar(len(trials), sys.stderr.isatty(), "rows") as show:
        for done, trial in enumerate(trials):
            show(done, "rows")
            yield trial


def _problems(trials: list[Trial], args: argparse.Namespace) -> dict[str, Problem]:
    """Every map, loaded and checked before the first search."""
    problems: dict[str, Problem] = {}
    for trial in trials:
        if trial.map_name not in problems:
            path = args.map or find_map_file(trial.map_name, Path(args.file).parent)
            problems[trial.map_name] = load(path, format="movingai")
        with within(f"line {trial.line}"):
            trial.check_fits(problems[trial.map_name].grid.shape)
    return problems

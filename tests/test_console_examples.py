"""The manual's `console` blocks show what really happens, and its other command lines parse."""

import os
import re
import shlex
import subprocess
import sysconfig
from pathlib import Path

import pytest

from rulepath import cli
from rulepath.cli.parser import parse

ROOT = Path(__file__).parent.parent
PAGES = {
    path.name: path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
}


def blocks(kind, text):
    return "".join(re.findall(rf"```{kind}\n(.*?)```", text, re.DOTALL))


@pytest.mark.parametrize("page", sorted(name for name in PAGES if blocks("console", PAGES[name])))
def test_console_examples(page):
    env = {**os.environ, "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    for example in re.split(r"(?m)^\$ ", blocks("console", PAGES[page]))[1:]:
        line, shown = example.split("\n", 1)
        done = subprocess.run(line, shell=True, cwd=ROOT, env=env, capture_output=True, check=False)
        assert (done.stdout.decode(), done.stderr) == (shown, b"")


def test_command_lines_about_the_readers_own_files_parse():
    (commands,) = cli.build_parser()._subparsers._group_actions
    texts = [blocks("sh", text) for text in PAGES.values()]
    texts += [parser.epilog or "" for parser in commands.choices.values()]
    lines = re.findall(r"(?m)(?:^ *|\| )rulepath ([^<>|#\n]*)", "\n".join(texts))
    assert len(lines) > 50
    for line in lines:
        if "--template" not in line:  # it prints and exits, as --help does
            assert callable(parse(shlex.split(line)).run)

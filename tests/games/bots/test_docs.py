"""docs/bots.md and docs/learning.md against the product."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from games.bots.scripts import limits
from games.bots.supervised import MOST_TIMEOUTS
from games.players.faults import MOST_OF_A_KIND
from tests.support.service import CHECKOUT

PAGE = (CHECKOUT / "docs/bots.md").read_text(encoding="utf-8")


def blocks(language, page=PAGE):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def quoted_in(text):
    return set(re.findall(r"`(\w+)`", text))


def test_the_tutorials_commands_work_and_print_what_it_shows(embedded):
    shutil.which("curl") or pytest.skip("curl is not installed")
    (embedded.folder / "examples").symlink_to(CHECKOUT / "examples")
    functions = [
        f'kille() {{ {shlex.join(embedded.program)} "$@"; }}',
        f'python() {{ PYTHONPATH={shlex.quote(str(CHECKOUT))} {shlex.quote(sys.executable)} "$@"; }}',
    ]
    environment = {**embedded.start().environment, "API": f"{embedded.url}/api/v1", "no_proxy": "*"}

    done = subprocess.run(
        ["bash", "-c", "\n".join(["set -euo pipefail", "exec 2>&1", *functions, *blocks("sh")])],
        env=environment, cwd=embedded.folder, capture_output=True, text=True, check=False, timeout=600,
    )  # fmt: skip

    assert done.returncode == 0, done.stdout
    assert [line for block in blocks("text") for line in block.splitlines() if line not in done.stdout] == []


def test_it_states_the_limits_that_hold():
    rows = [
        f"| fuel for one move | {limits.MOVE_FUEL:,};",
        f"about {limits.FUEL_A_SECOND // 10**6:,} million a second",
        f"| memory | {limits.MEMORY_BYTES // 2**20} MiB |",
        f"| {limits.PRINTED_CHARACTERS:,} characters a move |",
        f"| time-outs in a batch | {MOST_TIMEOUTS} |",
        f"latest {MOST_OF_A_KIND} of each kind",
    ]

    assert [row for row in rows if row not in PAGE] == []


def test_the_examples_of_learning_run(capsys):
    for code in blocks("python", (CHECKOUT / "docs/learning.md").read_text(encoding="utf-8")):
        # Stable-Baselines3 needs PyTorch, which is too large to install for a test.
        if "sb3_contrib" not in code:
            exec(code, {})

    assert re.fullmatch(r"\['player_0', .*\]\n-?\d+\.0\n", capsys.readouterr().out)
    assert len((CHECKOUT / "examples/learn.py").read_text().splitlines()) < 100

"""The examples of the manual and the README, against the product."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.support.manual import PAGES, WRITTEN, blocks
from tests.support.service import CHECKOUT, Service

TEXTS = {**WRITTEN, "README.md": (CHECKOUT / "README.md").read_text(encoding="utf-8")}


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    shutil.which("curl") or pytest.skip("curl is not installed")
    with Service(tmp_path_factory.mktemp("manual")) as service:
        yield service.start()


@pytest.fixture
def shell(installation, tmp_path):
    """It runs commands in an empty folder, as a reader who has followed the first steps would."""
    (tmp_path / "examples").symlink_to(CHECKOUT / "examples")
    start = [
        "set -eu; exec 2>&1",
        f'kille() {{ {shlex.join(installation.program)} "$@"; }}',
        f'python() {{ PYTHONPATH={shlex.quote(str(CHECKOUT))} {shlex.quote(sys.executable)} "$@"; }}',
    ]
    environment = {**installation.environment, "API": f"{installation.url}/api/v1", "no_proxy": "*"}

    def run(*commands):
        script = ["bash", "-c", "\n".join([*start, *commands])]
        done = subprocess.run(script, env=environment, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout
        return done.stdout

    return run


@pytest.mark.processes
@pytest.mark.parametrize("page", [name for name, text in TEXTS.items() if blocks("sh", text)])
def test_the_commands_work_in_order_and_print_what_follows_them(shell, page):
    printed = shell("set -o pipefail", *blocks("sh", TEXTS[page]))

    shown = re.findall(r"^```sh\n(?:(?!^```).)*^```\n\n```text\n(.*?)^```", TEXTS[page], re.DOTALL | re.MULTILINE)
    assert [line for block in shown for line in block.splitlines() if line not in printed] == []


@pytest.mark.processes
@pytest.mark.parametrize(
    "block", [block for text in TEXTS.values() for block in blocks("console", text)], ids=lambda block: block.split()[2]
)
def test_a_transcript_is_the_whole_output(shell, block):
    command, _, shown = block.removeprefix("$ ").partition("\n")

    assert shell("exec 2>/dev/null", command) == shown


def test_the_python_runs(capsys):
    for code in (block for text in TEXTS.values() for block in blocks("python", text)):
        # Stable-Baselines3 needs PyTorch, which is too large to install for a test.
        if "sb3_contrib" not in code:
            exec(code, {})

    assert re.fullmatch(r"-?\d+\.0\n\['player_0', .*\]\n", capsys.readouterr().out)


def test_the_files_are_taken_with_no_warning(ada):
    found = [block for text in TEXTS.values() for kind in ("csv", "json") for block in blocks(kind, text)]
    (variant,) = [block for block in found if "based_on" in block]

    assert ada.create("variants/", variant.encode())["slug"] == "ada.bridges"
    for file in set(found) - {variant}:
        report = ada.post("imports/", file.encode(), dry_run=True)
        assert (len(report["results"]), report["warnings"]) == (1, []), file


def test_the_dates_are_kept_as_the_table_says(ada):
    rows = re.findall(r"^\| (`.*`) \| `(.*)` \|$", PAGES["reference/records.md"], re.MULTILINE)
    kept = {written: edtf for cell, edtf in rows for written in re.findall("`(.*?)`", cell)}
    records = [{"players": ["A", "B", "C"], "deals": [], "id": each, "played_at": each} for each in kept]

    assert len(kept) > 10
    assert [row["played_at"] for row in ada.upload(*records)["results"]] == list(kept.values())


def test_every_example_is_of_a_kind_that_is_tested_or_said_not_to_be():
    kinds = {kind for text in TEXTS.values() for kind in re.findall(r"^```(\w+)", text, re.MULTILINE)}

    assert kinds == {"sh", "console", "python", "csv", "json", "sql"} | {"shell", "text", "yaml"}

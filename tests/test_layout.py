"""What import-linter cannot check of the layout."""

import re
import tomllib

import pytest

from tests.support.service import CHECKOUT

APPS = ("games", "tournaments")
TESTS = sorted((CHECKOUT / "tests").rglob("*.py"))


@pytest.mark.parametrize("app", APPS)
def test_an_app_has_at_most_five_loose_modules(app):
    assert len(list((CHECKOUT / app).glob("*.py"))) <= 5


def test_the_folders_of_tests_mirror_those_of_the_code():
    folders = {path.parent.relative_to(CHECKOUT / "tests") for path in TESTS}

    assert {str(folder) for folder in folders if not (CHECKOUT / folder).is_dir()} == {"compatibility", "support"}


def test_no_test_imports_from_another_or_patches_a_private_name():
    forbidden = re.compile(r"^\s*from tests\.(?!support\b).*|setattr\(\s*[^,]+,\s*[\"']_.*", re.MULTILINE)

    assert [line for path in TESTS for line in forbidden.findall(path.read_text(encoding="utf-8"))] == []


@pytest.mark.parametrize("app", APPS)
def test_the_architecture_page_draws_the_layers_that_are_enforced(app):
    contracts = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    (layers,) = (contract["layers"] for contract in contracts if contract.get("containers") == [app])
    (drawing,) = re.findall(rf"^{app}/\n((?:  .*\n)+)", (CHECKOUT / "docs/architecture.md").read_text(), re.MULTILINE)

    drawn = [set(re.findall(r"(\w+)(?:/|\.py)", line.strip().split("   ")[0])) for line in drawing.splitlines()]
    assert [line for line in drawn if line] == [set(layer.split(" | ")) for layer in layers]

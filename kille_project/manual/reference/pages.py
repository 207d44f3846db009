"""Every generated page."""

from pathlib import Path

from kille_project.manual.reference import api, bots, commands, files, limits, options, settings

FOLDER = Path(__file__).parents[1] / "docs/reference"


def generated() -> dict[str, str]:
    """Each page's text, by its path in FOLDER."""
    return {
        "commands.md": commands.reference(),
        "settings.md": settings.reference(),
        "options.md": options.reference(),
        "limits.md": limits.reference(),
        "bots.md": bots.built_in(),
        "view.md": bots.view(),
        "python.md": bots.python(),
        "strategy.md": bots.strategy(),
        "columns.md": files.columns(),
        **{f"api/{name}.md": text for name, text in api.reference().items()},
    }

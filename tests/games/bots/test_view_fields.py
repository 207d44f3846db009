"""What users are told of the view is what a script gets."""

from io import StringIO

from django.core.management import call_command

from games.bots.plain_view import plain_view
from games.bots.view_fields import SECTIONS
from games.rules.match import Match
from games.rules.registry import GAMES
from games.rules.shuffle import Shuffle
from tests.support.service import CHECKOUT


def test_every_field_of_every_game_is_explained_and_no_other():
    fields = {"random"}
    for game in GAMES.values():
        match = Match.start(game.default_rules, 4, Shuffle("fields", game.pack))
        fields |= plain_view(match.view(), match.events).keys()

    sections = [section for section in SECTIONS if not section.title.endswith("events")]
    assert {name for section in sections for names in section.rows for name in names.split()} == fields


def test_the_docs_have_the_same():
    call_command("view_fields", stdout=(printed := StringIO()))

    assert "| `since` |" in printed.getvalue()
    assert (CHECKOUT / "docs/reference/view.md").read_text().endswith(printed.getvalue())

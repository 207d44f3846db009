"""Writing a bot in the editor, and uploading one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy

from games.bots.networks.network import SUFFIX, Network
from games.bots.scripts.source import ScriptError
from games.common.language import _
from games.players.inputs import content_of, program_in
from games.players.models import Player
from games.players.uploads import Source
from games.records.record import LONGEST_NAME
from games.rules.registry import GAMES
from games.site.forms import Form, NameField
from games.site.stale_forms import KeepingOthersChanges


def _games_field(label: Any, **options: Any) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label,
        choices=lambda: [(key, game.label) for key, game in GAMES.items()],
        widget=forms.CheckboxSelectMultiple,
        **options,
    )


class PrivacyForm(KeepingOthersChanges, Form):
    private = forms.BooleanField(
        required=False,
        label=gettext_lazy("Private"),
        help_text=gettext_lazy(
            "Only you may see, seat, enter or analyse a private bot. Anybody may use a public one, and so learn how it "
            "plays. What it has played in a public tournament stays public."
        ),
    )


class ScriptForm(PrivacyForm):
    field_order = ("script", "name", "games", "private")

    name = NameField(label=gettext_lazy("Name"), max_length=LONGEST_NAME)
    script = forms.CharField(
        label=gettext_lazy("Script"),
        strip=False,
        widget=forms.Textarea({"rows": 26, "wrap": "off", "spellcheck": "false", "autocapitalize": "none"}),
        help_text=gettext_lazy("Python that defines choose(view), and returns one of the view’s legal moves."),
    )
    games = _games_field(gettext_lazy("It plays"))

    refused_line: int | None = None

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        with super().showing_refusals():
            try:
                yield
            except ScriptError as error:
                self.refused_line = error.extra["line"]
                raise


class _SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class UploadForm(Form):
    name = NameField(label=gettext_lazy("Name"), max_length=LONGEST_NAME)
    script = forms.Field(
        label=gettext_lazy("A script"),
        required=False,
        widget=_SeveralFilesInput,
        help_text=gettext_lazy(
            "One Python file, or bot.py with the files that it imports and reads, loose or in a zip. "
            "At most 100 files and 4 MiB."
        ),
    )
    games = _games_field(gettext_lazy("The script plays"), required=False)
    network = forms.FileField(
        label=gettext_lazy("A network"),
        required=False,
        help_text=gettext_lazy("A .safetensors file of at most 4 MiB. It says itself which game it plays."),
    )

    def __init__(self, *args: Any, player: Player | None, **kwargs: Any) -> None:
        """With a `player`, it asks only for that bot's next version."""
        super().__init__(*args, **kwargs)
        if player:
            name = "network" if player.kind == Player.Kind.NETWORK else "script"
            self.fields = {name: self.fields[name]}
            self.fields[name].required = True

    def clean(self) -> None:
        data = self.cleaned_data
        files: list[UploadedFile[bytes]] = data.get("script") or []
        if self.errors:
            return
        if bool(files) == bool(data.get("network")):
            self.add_error(None, _("Choose either a script or a network."))
        elif len(files) == 1 and str(files[0].name).lower().endswith(SUFFIX):
            self.add_error("script", _("This is a network, and not a script."))
        elif files and data.get("games") == []:
            self.add_error("games", _("Choose the games that the script plays."))

    def source(self) -> Source:
        data = self.cleaned_data
        return program_in(data["script"]) if data.get("script") else Network(content_of(data["network"]))

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy

from games.common.text import tidy_name
from games.records.limits import LARGEST_STAKE
from games.records.record import LONGEST_NAME
from games.rules.state import MOST_SEATS
from games.site.forms import Form, NameChoiceField, NameField
from games.site.scopes import Reader
from games.variants.variants import at_hand


class ScorecardForm(Form):
    players = forms.CharField(
        label=gettext_lazy("Who is playing?"),
        widget=forms.Textarea({"rows": 6, "autocapitalize": "words", "spellcheck": "false"}),
        max_length=2 * MOST_SEATS * LONGEST_NAME,
        help_text=gettext_lazy("One on each line, clockwise. The last deals first. A new name makes a new person."),
    )
    variant = NameChoiceField(None, label=gettext_lazy("Rules"), to_field_name="slug", empty_label=None)
    stake = forms.IntegerField(
        label=gettext_lazy("Stake"),
        min_value=1,
        max_value=LARGEST_STAKE,
        required=False,
        help_text=gettext_lazy("In counters. If it is empty, that of the rules."),
    )

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.offer("variant", at_hand(Reader.of(user)))

    def clean_players(self) -> list[str]:
        names = filter(None, map(tidy_name, self.cleaned_data["players"].splitlines()))
        return [NameField(max_length=LONGEST_NAME).clean(name) for name in names]

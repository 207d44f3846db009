from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy

from games.clubs.models import Membership
from games.common import limits
from games.players.forms import PeopleField, PersonField, offer_ticks
from games.records.record import LONGEST_NAME
from games.site.forms import Form, NameField
from games.site.stale_forms import KeepingOthersChanges
from games.spaces.models import LONGEST_CLUB_NAME, Space
from games.zones.forms import ZoneForm


class ClubForm(KeepingOthersChanges, Form):
    name = NameField(label=gettext_lazy("The club’s name"), max_length=LONGEST_CLUB_NAME)


class ClubSettingsForm(ZoneForm, ClubForm):
    pass


class MemberForm(KeepingOthersChanges, Form):
    role = forms.ChoiceField(
        label=gettext_lazy("Role"),
        choices=[
            (Membership.Role.ORGANISER, gettext_lazy("Organiser")),
            (Membership.Role.MEMBER, gettext_lazy("Member")),
        ],
    )
    player = PersonField(label=gettext_lazy("On the roster"), required=False, empty_label=gettext_lazy("Nobody"))
    full_name = NameField(label=gettext_lazy("Real name"), max_length=limits.FULL_NAME, required=False)
    reference = NameField(
        label=gettext_lazy("Student number"),
        help_text=gettext_lazy("Only the organisers and the member see these two."),
        max_length=limits.REFERENCE,
        required=False,
    )

    def __init__(self, *args: Any, club: Space, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        player: Any = self.fields["player"]
        player.offer_people_of(club)


class PersonForm(Form):
    name = NameField(label=gettext_lazy("Name"), max_length=LONGEST_NAME)


class MoveInForm(Form):
    imported = forms.BooleanField(
        label=gettext_lazy("Every game that I have imported, with its people"), required=False
    )
    players = PeopleField(label=gettext_lazy("These people of mine, with all their games"), required=False)

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        offer_ticks(self["players"], user.space)

from django import forms
from django.utils.translation import gettext_lazy

from games.feed import webhooks
from games.feed.models import LONGEST_URL
from games.site.forms import Form, NameField
from games.site.stale_forms import KeepingOthersChanges


def types_field(widget: forms.Widget) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        choices=[(kind, kind) for kind in webhooks.TYPES],
        required=False,
        widget=widget,
        label=gettext_lazy("Types"),
        help_text=gettext_lazy("With none ticked, all are sent."),
    )


class WebhookForm(KeepingOthersChanges, Form):
    url = NameField(
        label=gettext_lazy("Address"),
        max_length=LONGEST_URL,
        widget=forms.TextInput({"inputmode": "url", "autocapitalize": "none", "spellcheck": "false"}),
        help_text=gettext_lazy("Where your site takes the messages, such as https://club.example/kille."),
    )
    types = types_field(forms.CheckboxSelectMultiple({"class": "ticks long"}))

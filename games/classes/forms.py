from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy

from games.accounts.forms import NewPasswordForm
from games.classes.lists import Person, people_in, people_pasted
from games.common.language import _
from games.records.reading import Reading
from games.site.forms import Form


class ClassListForm(Form):
    text = forms.CharField(
        label=gettext_lazy("Paste the list"),
        help_text=gettext_lazy("One person on each line: a name, and a student number if you have one."),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "spellcheck": "false", "autocomplete": "off"}),
    )
    file = forms.FileField(label=gettext_lazy("Or choose a file: Excel or CSV"), required=False)

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["text"].strip()) == bool(self.cleaned_data["file"]):
            raise forms.ValidationError(_("Either paste a list or choose a file."))

    def people(self, reading: Reading) -> list[Person]:
        if file := self.cleaned_data["file"]:
            return people_in(file.file, reading)
        return people_pasted(self.cleaned_data["text"], reading)


class WelcomeForm(NewPasswordForm):
    """Somebody else may have used an earlier slip, so no token and no mail address is left as a way back in."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields.pop("keep_tokens", None)

    def save(self, commit: bool = True) -> User:
        self.user.email = ""
        return super().save(commit)

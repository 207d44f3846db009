"""Forms of settings that somebody else may change while they are open."""

import json
from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.http import HttpRequest, QueryDict
from django.utils.html import format_html
from django.utils.text import Truncator

from games.common.language import _

_SHOWN = "as_shown"
_LONGEST_SAID = 200

Value = bool | str | list[str]


class KeepingOthersChanges(forms.BaseForm):
    """A field that is sent back as it was shown takes the value that is stored now, and the sender is told of that.

    The page must have `as_shown` within the form, and a bound form needs the stored values as its `initial`.
    """

    # What others have changed in the fields that the sender left alone.
    others_changes: Sequence[str] = ()
    # Fields that make one value together, so that whoever changes one of them means them all.
    parts_of_one_value: Sequence[str] = ()

    def as_shown(self) -> str:
        return format_html('<input type="hidden" name="{}" value="{}">', _SHOWN, json.dumps(self.stored()))

    def shown_unless_told(self) -> dict[str, Value]:
        """What to take a form for that does not say what it showed."""
        return {}

    def tell_of_others(self, request: HttpRequest) -> None:
        """Once it has been saved. A form that is shown again lists them itself."""
        for sentence in self.others_changes:
            messages.info(request, sentence)

    def full_clean(self) -> None:
        clashes = self._merge() if self.is_bound else {}
        super().full_clean()
        for name, how in clashes.items():
            self.add_error(name, how + " " + _("Nothing is saved. Save again if you want it your way."))

    def _merge(self) -> dict[str, str]:
        """Gives the fields that both have changed in different ways, each with how the other did."""
        data = cast("QueryDict", self.data).copy()
        shown, clashes = self.shown(), {}
        sent = {
            name: _plain(field, field.widget.value_from_datadict(data, {}, self.add_prefix(name)))
            for name, field in self.fields.items()
            if name in shown
        }
        edited = {name for name, value in sent.items() if value != shown[name]}
        if not edited.isdisjoint(self.parts_of_one_value):
            edited.update(self.parts_of_one_value)
        for name, stored in self.stored().items():
            if name not in shown or shown[name] == stored:
                continue
            before, after = _in_words(self.fields[name], shown[name], stored)
            how = _(
                "Somebody else has changed “{label}” meanwhile, from {before} to {after}.",
                label=self[name].label,
                before=before,
                after=after,
            )
            if name not in edited:
                data.setlist(self.add_prefix(name), stored if isinstance(stored, list) else [str(stored)])
                self.others_changes = [*self.others_changes, how + " " + _("That is kept.")]
            elif sent[name] != stored:
                clashes[name] = how
        self.data = data
        return clashes

    def shown(self) -> dict[str, Any]:
        with suppress(ValueError, RecursionError):
            if isinstance(shown := json.loads(self.data.get(_SHOWN, "")), dict):
                return shown
        return self.shown_unless_told()

    def stored(self) -> dict[str, Value]:
        """Not of a password's hash, which cannot be edited, nor of a field that is sent in several parts."""
        return {
            name: _plain(field, field.prepare_value(self[name].initial))
            for name, field in self.fields.items()
            if not (field.disabled or isinstance(field, forms.MultiValueField))
        }


def _plain(field: forms.Field, value: Any) -> Value:
    if isinstance(field, forms.BooleanField):
        return bool(value)
    if isinstance(field, forms.MultipleChoiceField | forms.ModelMultipleChoiceField):
        return sorted(set(map(str, value or ())))
    return "" if value is None else str(value).strip().replace("\r\n", "\n")


def _in_words(field: forms.Field, before: object, after: Value) -> tuple[str, str]:
    """Of a long text, only the first line in which the two differ."""
    if isinstance(after, bool):
        return (_("no"), _("yes")) if after else (_("yes"), _("no"))
    labels = {str(value): str(label) for value, label in getattr(field.widget, "choices", ())}
    texts = [", ".join(labels.get(str(each), str(each)) for each in _as_list(value)) for value in (before, after)]
    lines = zip_longest(*map(str.splitlines, texts), fillvalue="")
    old, new = next((pair for pair in lines if pair[0] != pair[1]), texts)
    return _as_said(old), _as_said(new)


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _as_said(text: str) -> str:
    return _("“{text}”", text=Truncator(text).chars(_LONGEST_SAID)) if text else _("nothing")

"""A game's corrections: the form that makes one, and the button that brings back an earlier revision."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from msgspec import structs

from games.accounts import permissions
from games.activity.forms import as_it_was_shown, offer_undo
from games.common.errors import InvalidError
from games.common.language import _
from games.imports import editing, revisions
from games.imports.differences import Version
from games.imports.planning import Plan
from games.records import limits
from games.records.mistakes import RecordError
from games.records.record import LONGEST, LONGEST_NAME, LONGEST_WRITTEN_DATE, Outcome
from games.site import versions
from games.site.forms import Form, NameField, button, form_page, posted
from games.site.roles import caller
from games.site.scopes import reader_of
from games.site.serving.rate_limits import spend_heavy_request
from games.site.stale_forms import KeepingOthersChanges
from games.spaces import audiences
from games.tables.finding import table_or_404
from games.tables.models import Table

# Django takes 1,000 fields, so a very long game is shown some deals at a time.
MOST_CELLS = 900
_COLUMNS = {
    "card": gettext_lazy("Card"),
    "shown": gettext_lazy("Shown"),
    "moves": gettext_lazy("Moves"),
    "drew": gettext_lazy("Drew"),
    "out": gettext_lazy("Out"),
    "won": gettext_lazy("Won"),
    "lives": gettext_lazy("Lives"),
    "cause": gettext_lazy("Cause"),
}
_HEADING = ("title", "played_at", "source", "source_url", "notes")


class CorrectionForm(KeepingOthersChanges, Form):
    title = NameField(label=gettext_lazy("Title"), max_length=LONGEST["title"], required=False)
    played_at = NameField(
        label=gettext_lazy("Date"),
        max_length=LONGEST_WRITTEN_DATE,
        required=False,
        help_text=gettext_lazy("Such as 2026-03-06, c. 1850 or 1850–1860."),
    )
    source = NameField(
        label=gettext_lazy("Source"), max_length=LONGEST["source"], required=False, widget=forms.Textarea({"rows": 1})
    )
    source_url = NameField(
        label=gettext_lazy("Link to the source"),
        max_length=LONGEST["source_url"],
        required=False,
        widget=forms.URLInput,
    )
    notes = NameField(
        label=gettext_lazy("Notes"), max_length=LONGEST["notes"], required=False, widget=forms.Textarea({"rows": 3})
    )

    def __init__(self, *args: Any, game: Version, first_deal: int) -> None:
        self.record = record = game.record
        super().__init__(*args, initial={name: getattr(record.heading, name) for name in _HEADING})
        self.cells = {} if record.result else editing.cells_of(game)
        self.columns = {column: _COLUMNS[column] for column in self.cells.get((1, 0), ())}
        step = MOST_CELLS // max(1, len(record.players) * len(self.columns))
        self.windows = range(1, len(record.deals) + 2, step)
        self.numbers = range(first_deal, min(first_deal + step, len(record.deals) + 2)) if self.cells else range(0)
        for seat, name in enumerate(record.players):
            self._add_seat(seat, name)

    def heading(self) -> list[forms.BoundField]:
        return [self[name] for name in _HEADING]

    def seats(self) -> Iterator[list[forms.BoundField]]:
        kinds = ("name", "place", "net") if self.record.result else ("name",)
        return ([self[f"{kind}-{seat}"] for kind in kinds] for seat in range(len(self.record.players)))

    def deals(self) -> Iterator[tuple[int, list[tuple[str, list[forms.BoundField]]]]]:
        for number in self.numbers:
            yield (
                number,
                [
                    (name, [self[f"{column}-{number}-{seat}"] for column in self.columns])
                    for seat, name in enumerate(self.record.players)
                ],
            )

    def full_clean(self) -> None:
        """The fields go by seat, so with other players or another order what was typed would reach the wrong one."""
        stored, shown = self.stored(), self.shown() if self.is_bound else {}
        names = {key for key in (*stored, *shown) if key.startswith("name-")}
        if are_reseated := bool(shown) and any(shown.get(key) != stored.get(key) for key in names):
            self.data = data = cast("QueryDict", self.data).copy()
            for key in stored.keys() - _HEADING:
                data[key] = str(stored[key])
        super().full_clean()
        if are_reseated:
            reason = _(
                "Somebody else has changed the players meanwhile. "
                "Nothing is saved, and the players and deals below are as they are now."
            )
            self.add_error(None, reason)

    def clean(self) -> None:
        if self.errors:
            return
        data, seats = self.cleaned_data, range(len(self.record.players))
        names, heading = (
            [data[f"name-{seat}"] for seat in seats],
            {name: data[name].replace("\r\n", "\n") for name in _HEADING},
        )
        try:
            self.game = editing.edited(self.record, heading=heading, names=names, play=self._play())
        except RecordError as error:
            for mistake in error.mistakes:
                reason = capfirst(str(structs.replace(mistake, line=None)))
                self.add_error(mistake.field if mistake.field in _HEADING else None, f"{reason}.")

    def _play(self) -> editing.Cells | Outcome | None:
        data, seats = self.cleaned_data, range(len(self.record.players))
        if self.record.result:
            nets = tuple(data[f"net-{seat}"] for seat in seats if data[f"net-{seat}"] is not None)
            if 0 < len(nets) < len(seats):
                raise forms.ValidationError(_("Give a net for every player, or for none."))
            old, places = self.record.result, tuple(data[f"place-{seat}"] for seat in seats)
            # Places that only followed from the nets go on doing so.
            follow = nets and places == old.places == _places_by(old.net)
            return Outcome(_places_by(nets) if follow else places, nets)
        cells = {
            (number, seat): {column: data.get(f"{column}-{number}-{seat}", cell) for column, cell in row.items()}
            for (number, seat), row in self.cells.items()
        }
        return None if cells == self.cells else cells

    def _add_seat(self, seat: int, name: str) -> None:
        def add(key: str, field: forms.Field) -> None:
            field.widget.attrs |= {"aria-label": field.label, "autocomplete": "off", "spellcheck": "false"}
            self.fields[key] = field

        add(
            f"name-{seat}",
            NameField(label=_("Player {number}", number=seat + 1), initial=name, max_length=LONGEST_NAME),
        )
        if result := self.record.result:
            place, net = _("{name}, place", name=name), _("{name}, net", name=name)
            add(f"place-{seat}", forms.IntegerField(label=place, initial=result.places[seat], min_value=1))
            add(
                f"net-{seat}",
                forms.IntegerField(label=net, initial=result.net[seat] if result.net else None, required=False),
            )
        for number, (column, heading) in product(self.numbers, self.columns.items()):
            label = _("Deal {number}, {name}: {column}", number=number, name=name, column=heading)
            cell = self.cells[number, seat][column]
            add(
                f"{column}-{number}-{seat}",
                NameField(label=label, initial=cell, required=False, max_length=limits.CELL_CHARACTERS),
            )


@never_cache
@form_page
def correct(request: HttpRequest, table_id: int) -> HttpResponse:
    table = table_or_404(table_id, reader_of(request))
    permissions.check_may_correct(request.user, table)
    # Before the game is read, so that a change in between is noticed.
    version, asked = versions.version_of(table), request.GET.get("from", "")
    first_deal = max(1, int(asked)) if re.fullmatch(r"[0-9]{1,4}", asked) else 1
    form = CorrectionForm(posted(request), game=Version.stored(table), first_deal=first_deal)
    if form.is_valid():
        with form.showing_refusals():
            spend_heavy_request(request)
            try:
                plan = editing.correct(table, form.game, version=version, by=caller(request))
            except RecordError as error:
                raise InvalidError(f"{capfirst(error.mistakes[0].reason)}.", code="invalid") from None
            _tell(request, table, plan)
            form.tell_of_others(request)
            return redirect("table", table_id)
    return render(request, "imports/correct.html", {"table": table, "form": form, "audience": audiences.only_you()})


@button
def restore(request: HttpRequest, table_id: int, number: int) -> HttpResponse:
    table = table_or_404(table_id, reader_of(request))
    with as_it_was_shown(request, table):
        revisions.restore(table, number, by=caller(request))
    messages.success(request, _("Revision {number} is brought back.", number=number))
    return redirect("table", table_id)


def _tell(request: HttpRequest, table: Table, plan: Plan) -> None:
    if not plan.count("replaced"):
        messages.info(request, _("Nothing was changed."))
        return
    offer_undo(
        request,
        table.space,
        _("The game is corrected: {changes}.", changes="; ".join((plan.decisions[0].changes or [])[:8])),
    )
    for person in plan.roster.new_people:
        messages.info(request, _("{name} is a new player.", name=person.name))
    for warning in plan.warnings:
        messages.warning(request, warning)


def _places_by(nets: Sequence[int]) -> tuple[int, ...]:
    return tuple(1 + sum(other > net for other in nets) for net in nets)

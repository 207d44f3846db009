"""The forms for a house rule, and for a game with a pack of its own."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any, cast

import msgspec
from anyascii import anyascii
from django import forms
from django.http import QueryDict
from django.utils.text import capfirst, slugify
from django.utils.translation import gettext_lazy, pgettext_lazy
from msgspec import inspect

from games.common import language
from games.common.errors import InvalidError
from games.common.language import _
from games.common.text import tidy_name
from games.rules.options import Rules
from games.rules.relatives import checks
from games.rules.relatives.cards import Power, Rank
from games.rules.relatives.options import RelativeRules
from games.rules.relatives.presets import BASES
from games.site.forms import Form, NameField
from games.site.wording import option_name, option_value

# The options that name cards. Each card's own part of the form has a tick for them.
_MARKS = ("announced", "never_offered", "never_lose", "fool")
_EFFECTS = ("costs", "undoes", "skips", "stops", "hurt_by")


def description_of(rules: Rules, option: str) -> str:
    kind = inspect.type_info(rules.option_types[option])
    schema = kind.extra_json_schema if isinstance(kind, inspect.Metadata) else None
    return _(schema["description"]) if schema else ""


def usual_options(rules: Rules) -> list[str]:
    return list(BASES[rules.game].usual_options if isinstance(rules, RelativeRules) else rules.options)


class NameForm(Form):
    name = NameField(label=gettext_lazy("Name"), max_length=100)


class HouseRuleForm(NameForm):
    def __init__(self, *args: Any, base: Rules, options: Iterable[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._listed = base.listed_values()
        for name in options:
            value = base.every_option[name]
            about: dict[str, Any] = {"label": option_name(name), "help_text": description_of(base, name)}
            if values := self._listed.get(name):
                choices = [(str(each), capfirst(option_value(name, each))) for each in values]  # type: ignore[arg-type]
                self.fields[name] = forms.ChoiceField(
                    choices=choices, widget=forms.RadioSelect({"class": "ticks long"}), **about
                )
            else:
                self.fields[name] = forms.IntegerField(min_value=1, required=value is not None, **about)
            self.initial[name] = None if value is None else str(value)

    def options(self) -> dict[str, object]:
        given = {name: value for name, value in self.cleaned_data.items() if name != "name"}
        listed = ((name, value) for name in given for value in self._listed.get(name, ()))
        return given | {name: value for name, value in listed if str(value) == given[name]}


class CardForm(Form):
    """One kind of card. Another card is named by its form's prefix, since a new one has no key yet."""

    name = NameField(label=gettext_lazy("Name"), max_length=checks.LONGEST_NAME, required=False)
    swedish = NameField(label=gettext_lazy("Name in Swedish"), max_length=checks.LONGEST_NAME, required=False)
    copies = forms.IntegerField(
        label=gettext_lazy("Copies"),
        help_text=gettext_lazy("0 takes it out."),
        min_value=0,
        max_value=checks.MOST_COPIES,
    )
    place = forms.IntegerField(
        label=pgettext_lazy("a card", "Place"), help_text=gettext_lazy("1 is the lowest."), min_value=1, max_value=99
    )
    asked = forms.ChoiceField(
        label=gettext_lazy("When it is asked for"),
        required=False,
        choices=[
            ("", gettext_lazy("It changes hands")),
            ("refuses", gettext_lazy("It refuses")),
            ("passes", gettext_lazy("It sends the asker on")),
            ("shelters", gettext_lazy("It takes guests")),
        ],
    )
    call = NameField(label=gettext_lazy("What is called out"), max_length=checks.LONGEST_CALL, required=False)
    costs = forms.IntegerField(
        label=gettext_lazy("Lives that the asker loses"), min_value=0, max_value=checks.MOST_COST, required=False
    )
    undoes = forms.ChoiceField(
        label=gettext_lazy("It undoes"),
        required=False,
        choices=[
            ("", gettext_lazy("Nothing")),
            ("all", gettext_lazy("Every swap of the deal")),
            ("chain", gettext_lazy("The swaps of the offered card")),
        ],
    )
    hurt_by = forms.ChoiceField(label=gettext_lazy("Its holder loses a life if offered"), required=False)
    shelters = forms.ChoiceField(label=gettext_lazy("Its holder answers for a guest with"), required=False)
    skips = forms.BooleanField(label=gettext_lazy("Its holder’s turn is skipped"), required=False)
    stops = forms.BooleanField(label=gettext_lazy("It ends the turns"), required=False)
    announced = forms.BooleanField(label=gettext_lazy("Shown when dealt"), required=False)
    never_offered = forms.BooleanField(label=gettext_lazy("Cannot be offered"), required=False)
    never_lose = forms.BooleanField(label=gettext_lazy("Never loses at the showdown"), required=False)
    fool = forms.BooleanField(label=gettext_lazy("It is the Fool, and loses beside the lowest card"), required=False)

    def __init__(self, *args: Any, was: Rank | None, others: list[tuple[str, str]], **kwargs: Any) -> None:
        super().__init__(*args, use_required_attribute=False, **kwargs)
        self.was = was
        for name in ("hurt_by", "shelters"):
            cast("forms.ChoiceField", self.fields[name]).choices = [("", "–"), *others]

    @property
    def title(self) -> str:
        """In the reader's language, and empty for a card that is yet to be named."""
        name, swedish = self["name"].value() or "", self["swedish"].value()
        return str(swedish if name and swedish and language.current() == "sv" else name)

    @property
    def is_in_the_pack(self) -> bool:
        return bool(self.cleaned_data["name"] and self.cleaned_data["copies"])

    @property
    def is_as_named(self) -> bool:
        """Then it keeps its key, and with that its picture and its other names."""
        return self.was is not None and self.was.name == tidy_name(self.cleaned_data["name"])

    def clean(self) -> None:
        data = self.cleaned_data
        has_more = self.was or set(self.changed_data) - {"copies", "place"}
        if data.get("name") == "" and data.get("copies") and has_more:
            self.add_error("name", _("Give the card a name, or 0 copies to take it out."))
        if data.get("asked") == "shelters" and not data.get("shelters"):
            self.add_error("shelters", _("Choose the card that a guest is sheltered with."))

    def rank(self, keys: Mapping[str, str]) -> Rank:
        """`keys` are those of the cards in the pack, by prefix. What the chosen power does not use is passed over."""
        data, kept = self.cleaned_data, self.was if self.is_as_named else None
        effects = {name: data[name] for name in _EFFECTS if data[name]} | {"hurt_by": keys.get(data["hurt_by"])}
        powers: dict[str, dict[str, Any]] = {
            "refuses": effects,
            "passes": {"passes": True},
            "shelters": {"shelters": keys.get(data["shelters"])},
        }
        call, swedish = tidy_name(data["call"]), tidy_name(data["swedish"])
        # A new name must not hide behind the old one's Swedish.
        is_stale = self.was and not kept and swedish == self.was.swedish
        return msgspec.structs.replace(
            kept or Rank(key=keys[self.prefix or ""], name=tidy_name(data["name"]), copies=0),
            copies=data["copies"],
            swedish="" if is_stale else swedish,
            power=Power(**powers[data["asked"]]) if data["asked"] else None,
            call=self.was.call if self.was and call == self.initial["call"] else call or None,
        )


class PackForms:
    """A form for each card of `base` and for each that has been added, and one more to add another by."""

    def __init__(self, data: QueryDict | None, base: RelativeRules) -> None:
        ranks = [rank for rank in base.ranks if base.pack.copies[base.pack.by_key[rank.key]]]
        prefixes = [f"card{number}" for number in range(checks.MOST_RANKS + len(ranks))]
        sent = [prefix for prefix in prefixes if data and f"{prefix}-name" in data] or prefixes[: len(ranks)]
        was = dict(zip(prefixes, ranks, strict=False))
        names = {prefix: data[f"{prefix}-name"] if data and prefix in sent else "" for prefix in prefixes}
        if not data:
            names |= {prefix: rank.name for prefix, rank in was.items()}
        others = [(prefix, str(name)) for prefix, name in names.items() if name]
        by_key = {rank.key: prefix for prefix, rank in was.items()}

        def form(prefix: str, *, is_sent: bool) -> CardForm:
            rank = was.get(prefix)
            initial = {"place": prefixes.index(prefix) + 1, **(_initial(base, rank, by_key) if rank else {"copies": 2})}
            return CardForm(data if is_sent else None, prefix=prefix, initial=initial, was=rank, others=others)

        self.forms = [form(prefix, is_sent=True) for prefix in sent]
        spare = next((prefix for prefix in prefixes if prefix not in sent), None)
        has_a_blank = any(prefix not in was and not names[prefix] for prefix in sent)
        self.shown = self.forms if has_a_blank or not spare else [*self.forms, form(spare, is_sent=False)]

    def is_valid(self) -> bool:
        if not all([form.is_valid() for form in self.forms]):  # noqa: C419 - each must show its errors
            return False
        cards = {form.prefix: form for form in self.forms if form.is_in_the_pack}
        for form in cards.values():
            name = {"shelters": "shelters", "refuses": "hurt_by"}.get(form.cleaned_data["asked"], "")
            if form.cleaned_data.get(name) and form.cleaned_data[name] not in cards:
                form.add_error(name, _("That card is not in the pack any more."))
        return not any(form.errors for form in self.forms)

    def options(self) -> dict[str, Any]:
        cards = sorted((form for form in self.forms if form.is_in_the_pack), key=_order)
        keys = {form.prefix or "": form.was.key for form in cards if form.was and form.is_as_named}
        for form in cards:
            keys.setdefault(form.prefix or "", _free_key(form.cleaned_data["name"], set(keys.values())))
        marked = {mark: [keys[form.prefix or ""] for form in cards if form.cleaned_data[mark]] for mark in _MARKS}
        if len(marked["fool"]) > 1:
            raise InvalidError(_("Only one kind of card can be the Fool."), code="invalid")
        pack = msgspec.to_builtins([form.rank(keys) for form in cards])
        return {**marked, "fool": next(iter(marked["fool"]), None), "pack": pack}


def _initial(base: RelativeRules, rank: Rank, prefixes: Mapping[str, str]) -> dict[str, Any]:
    card = base.pack.by_key[rank.key]
    power, call = base.powers.get(card), rank.called
    initial = {"name": rank.name, "swedish": rank.swedish, "copies": rank.copies, "call": call.native if call else ""}
    initial |= {mark: card in getattr(base, mark) for mark in _MARKS[:-1]} | {"fool": card is base.fool}
    if power is None:
        return initial
    return {
        **initial,
        **msgspec.structs.asdict(power),
        **{name: prefixes.get(getattr(power, name)) for name in ("hurt_by", "shelters")},
        "asked": "passes" if power.passes else "shelters" if power.shelters else "refuses",
    }


def _order(form: CardForm) -> tuple[int, int]:
    """A card that is moved to another's place goes past it."""
    place, before = form.cleaned_data["place"], form.initial["place"]
    return place, (place > before) - (place < before)


def _free_key(name: str, taken: set[str]) -> str:
    stem = slugify(anyascii(name))[: checks.LONGEST_KEY - 5].strip("-_") or "card"
    keys = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(key for key in keys if key not in taken | checks.RESERVED_KEYS)

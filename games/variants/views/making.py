"""The pages that make or rename a house rule, and a game of one's own, which is tried out before it is saved."""

import hashlib
from typing import Any
from urllib.parse import urlencode

import msgspec
from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from games.accounts import permissions
from games.analysis import sketch
from games.bots.names import bot_name
from games.common.language import _
from games.common.text import is_printable
from games.rules.registry import DEFAULT_VARIANT, RELATIVES
from games.rules.relatives.options import RelativeRules
from games.rules.relatives.presets import BASES
from games.site.forms import form_page, posted
from games.site.roles import caller
from games.site.scopes import reader_of
from games.site.serving import helpers
from games.site.serving.heavy import heavy
from games.spaces.models import Space
from games.variants.forms import HouseRuleForm, NameForm, PackForms, usual_options
from games.variants.models import Variant
from games.variants.variants import change_variant, create_variant, with_options

_OPTIONS = (
    "lives", "stake", "dealers_draws", "stock_acts", "ties", "draws_for_ties", "two_fools", "compares_lifeless",
    "all_come_back", "reentry",
)  # fmt: skip


def _base_of(request: HttpRequest, *, default: str) -> Variant:
    if not is_printable(slug := request.GET.get("based_on") or default):
        raise Http404
    return get_object_or_404(Variant.objects.visible_to(reader_of(request)), slug=slug)


def _check_name_is_free(form: NameForm, others: QuerySet[Variant]) -> None:
    if form.is_valid() and others.filter(name=form.cleaned_data["name"]).exists():
        form.add_error("name", _("You have a house rule of that name already."))


@form_page
def new_variant(request: HttpRequest) -> HttpResponse:
    base = _base_of(request, default=DEFAULT_VARIANT)
    form = HouseRuleForm(posted(request), base=base.rules, options=usual_options(base.rules))
    _check_name_is_free(form, caller(request).space.variants.all())
    if form.is_valid():
        with form.showing_refusals():
            made = create_variant(
                space=caller(request).space, name=form.cleaned_data["name"], based_on=base, options=form.options()
            )
            messages.success(request, _("{name} is saved, and can be played.", name=made.name))
            return redirect(f"{reverse('variants')}?{urlencode({'with': made.slug})}#{made.game}")
    context = {
        "form": form,
        "base": base,
        "has_lives": base.game in RELATIVES,
        "presets": Variant.objects.of(Space.SITE).order_by("pk"),
    }
    return render(request, "variants/new_variant.html", context)


@form_page
def rename(request: HttpRequest, slug: str) -> HttpResponse:
    variant = get_object_or_404(Variant.objects.visible_to(reader_of(request)), slug=slug)
    permissions.check_may_change_variant(request.user, variant)
    form = NameForm(posted(request), initial={"name": variant.name})
    if form.has_changed():
        _check_name_is_free(form, variant.space.variants.exclude(pk=variant.pk))
    if form.is_valid():
        with form.showing_refusals():
            change_variant(variant, by=caller(request), name=form.cleaned_data["name"], options={})
            messages.success(request, _("The name is saved."))
            return redirect("variant", variant.slug)
    return render(request, "variants/rename.html", {"form": form, "variant": variant})


@heavy(lambda request: helpers.for_reading if request.method == "POST" else None)
@form_page
def design(request: HttpRequest) -> HttpResponse:
    """Save is offered for the rules that were last tried. If they have been changed since, it tries them first."""
    base = _base_of(request, default="gnav")
    if not isinstance(before := base.rules, RelativeRules):
        raise Http404
    form, cards = HouseRuleForm(posted(request), base=before, options=_OPTIONS), PackForms(posted(request), before)
    context: dict[str, Any] = {"form": form, "cards": cards.shown, "base": base}
    _check_name_is_free(form, caller(request).space.variants.all())
    if cards.is_valid() and form.is_valid() and "add" not in request.POST:
        with form.showing_refusals():
            # The cards' own forms have what these options did to the pack.
            switches = {name: not each.when for name, each in BASES[base.game].switches.items()}
            options = form.options() | cards.options() | switches
            rules = with_options(before, options)
            digest = hashlib.sha256(msgspec.json.encode(rules.options)).hexdigest()
            if request.POST.get("save") == digest:
                name = form.cleaned_data["name"]
                made = create_variant(space=caller(request).space, name=name, based_on=base, options=options)
                messages.success(request, _("{name} is saved, and can be played.", name=made.name))
                return redirect("variant", made.slug)
            context |= {
                "tried": rules,
                "digest": digest,
                "sketch": sketch.sketch_of(rules),
                "bot": bot_name(sketch.BOT),
            }
    context["presets"] = Variant.objects.of(Space.SITE).filter(game__in=RELATIVES).order_by("pk")
    return render(request, "variants/design.html", context)

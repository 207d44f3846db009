"""A user's experiments: starting one, watching its interval narrow, and its example games."""

from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.bots.names import bot_name
from games.common.language import _, pgettext
from games.rules.registry import game_of
from games.site import charts
from games.site.db.paging import page_of
from games.site.filters import window_of
from games.site.forms import Question, confirming, form_page, unless_gone
from games.site.roles import caller
from games.site.scopes import reader_of
from games.site.tags import signed
from games.spaces import audiences
from games.tables.views.tables import replay_page
from games.variants.models import Variant
from tournaments.comparing.of_bots import BotsResult
from tournaments.experiments import running, wording
from tournaments.experiments.designs import design_of
from tournaments.experiments.forms import BotsForm, RulesForm, fitting
from tournaments.experiments.replies import experiment_info, own_experiment
from tournaments.runs import allowance, describing


@form_page
def experiments(request: HttpRequest) -> HttpResponse:
    user = caller(request)
    forms = [
        kind(request.POST if request.POST.get("kind") == kind.prefix else None, user=user)
        for kind in (BotsForm, RulesForm)
    ]
    for form in forms:
        if form.is_valid():
            with form.showing_refusals():
                return redirect("experiment", form.start().pk)
    page = page_of(user.experiments.defer("sums", "waiting", "trace"), **window_of(request))
    context = {
        "fitting": fitting(forms[0].variants, forms[0].games_of_bots),
        "rows": [
            (each, wording.title(each), wording.verdict((each.result or {}).get("verdict"))) for each in page.rows
        ],
        "bots_form": forms[0],
        "rules_form": forms[1],
        "games_left": allowance.games_left(user),
        "page": page,
    }
    return render(request, "experiments/experiments.html", context)


@never_cache
@login_required
@require_safe
def experiment(request: HttpRequest, experiment_id: int) -> HttpResponse:
    found = own_experiment(request, experiment_id)
    info, design = experiment_info(found), design_of(found)
    # xgettext:no-python-format
    summary = _("The difference and its 95% interval, as the games add up. The figures are listed below.")
    context = {
        "experiment": found,
        "title": wording.title(found),
        "info": info,
        "variant": Variant.objects.visible_to(reader_of(request)).filter(slug=design.variant).first(),
        "overrides": wording.options(design.overrides),
        **wording.rows_of(found, info.result, game_of(design.played_by)),
        "chart": charts.narrowing(found.trace, summary=summary, shown_as=partial(signed, digits=3)),
    }
    return render(request, "experiments/experiment.html", context)


@form_page
def cancel(request: HttpRequest, experiment_id: int) -> HttpResponse:
    found = own_experiment(request, experiment_id)
    if found.has_ended:
        return redirect("experiment", found.pk)
    question = Question(
        _("Stop {name}?", name=wording.title(found)),
        goes=[describing.of_games_left(found.games - found.games_played)],
        stays=_("The result so far stays. A stopped experiment cannot be resumed."),
        button=pgettext("an experiment", "Stop it"),
        decline=pgettext("an experiment", "Let it go on"),
        back=reverse("experiment", args=[found.pk]),
    )
    return confirming(request, question, lambda _typed: running.cancel(found.pk), done=_("The experiment is stopped."))


@form_page
@unless_gone("experiments")
def remove(request: HttpRequest, experiment_id: int) -> HttpResponse:
    found = own_experiment(request, experiment_id)
    question = Question(
        _("Delete {name}?", name=wording.title(found)),
        goes=[_("its result, its example games and the faults that its bots had in it")],
        button=_("Delete it"),
        back=reverse("experiment", args=[found.pk]),
        stays=_("What it has played still counts against that day’s allowance."),
    )
    return confirming(
        request,
        question,
        lambda _confirm: running.remove(found),
        done=_("The experiment is deleted."),
        then=reverse("experiments"),
    )


@login_required
@require_safe
def example(request: HttpRequest, experiment_id: int, number: int, rival: str) -> HttpResponse:
    found = own_experiment(request, experiment_id)
    result = experiment_info(found).result
    examples = result.examples if isinstance(result, BotsResult) else []
    if not 1 <= number <= len(examples) or rival not in ("a", "b"):
        raise Http404
    record = getattr(examples[number - 1], rival).record
    if "download" in request.GET:
        return JsonResponse(record)
    bot = bot_name(getattr(result, rival))
    title = _("Example {number}, with {bot} as {player}", number=number, bot=bot, player=rival.upper())
    return replay_page(
        request,
        wording.with_seats_named(record, seat=examples[number - 1].seat, title=title),
        back=(reverse("experiment", args=[found.pk]), wording.title(found)),
        download="?download",
        audience=audiences.only_you(),
    )

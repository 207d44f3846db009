"""A user's own bots: writing or uploading one, and its versions and faults."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.accounts import permissions
from games.bots import view_fields
from games.bots.registry import STRONGEST, installed_bots
from games.bots.scripts.limits import MOVE_FUEL
from games.bots.scripts.source import Program
from games.bots.scripts.starters import starter
from games.common.language import _
from games.loading.scripts import with_main
from games.players import drafts, players
from games.players.bot_forms import PrivacyForm, ScriptForm, UploadForm
from games.players.bots import games_of, version_of
from games.players.faults import recent_faults
from games.players.files import files_of, program_of, shape_of
from games.players.models import BotVersion, Player
from games.players.replies import api_root, fault_info, trials_of
from games.players.uploads import kind_of
from games.rules.registry import DEFAULT_VARIANT, GAMES, PRESETS
from games.site.forms import form_page, onward, posted
from games.site.roles import caller
from games.site.scopes import reader_of
from games.site.serving.rate_limits import spend_heavy_request
from games.site.views import returning_text

_VERSIONS_LISTED = 20
_FAULTS_LISTED = 20


@never_cache
@returning_text
@form_page
def new_script(request: HttpRequest) -> HttpResponse:
    game = _game_asked(request)
    form = ScriptForm(posted(request), initial={"script": starter(game), "games": [game], "private": True})
    form.order_fields(["name"])
    if form.is_valid():
        with form.showing_refusals():
            spend_heavy_request(request)
            source = Program.of_text(form.cleaned_data.pop("script"))
            space = caller(request).space
            player = players.create_player(space=space, kind=Player.Kind.SCRIPT, source=source, **form.cleaned_data)
            return drafts.saved(request, _after_saving(request, player))
    context = {"form": form, "games": GAMES, "game": game, "draft_keys": drafts.keys_for(request)}
    return render(request, "players/new_script.html", context)


@form_page
def upload(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    """A new bot, or the next version of this one."""
    player = _own_bot(request, slug) if slug else None
    if player and player.kind not in (Player.Kind.SCRIPT, Player.Kind.NETWORK):
        raise Http404
    form = UploadForm(posted(request), request.FILES or None, player=player, initial={"games": [_game_asked(request)]})
    if form.is_valid():
        with form.showing_refusals():
            spend_heavy_request(request)
            user, source, data = caller(request), form.source(), form.cleaned_data
            if player:
                return _after_saving(request, players.change_player(player, by=user, source=source), player)
            games = data["games"] if data["script"] else None
            made = players.create_player(
                space=user.space, name=data["name"], kind=kind_of(source), source=source, games=games
            )
            return _after_saving(request, made)
    return render(request, "players/upload.html", {"form": form, "player": player})


@never_cache
@returning_text
@form_page
def bot(request: HttpRequest, slug: str) -> HttpResponse:
    player = _own_bot(request, slug)
    shown = _version_asked(request, player) if player.kind == Player.Kind.SCRIPT else None
    initial: dict[str, Any] = {"private": player.private}
    if shown:
        initial |= {"name": player.name, "script": shown.script, "games": list(games_of(player))}
    form = (ScriptForm if shown else PrivacyForm)(posted(request), initial=initial)
    if form.is_valid():
        with form.showing_refusals():
            spend_heavy_request(request)
            source = with_main(program_of(shown), form.cleaned_data.pop("script")) if shown else None
            changed = players.change_player(player, by=caller(request), source=source, **form.cleaned_data)
            response = _after_saving(request, changed, player)
            form.tell_of_others(request)
            return drafts.saved(request, response)
    faults = recent_faults(player)
    context: dict[str, Any] = {
        "player": player,
        "form": None if player.is_built_in else form,
        "onward": onward(request),
        "versions": player.versions.order_by("-version").only("player", "version", "created_at")[:_VERSIONS_LISTED],
        "faults": [(fault, fault_info(fault, root=api_root(request))) for fault in faults[:_FAULTS_LISTED]],
        "more_faults": len(faults[_FAULTS_LISTED:]),
    }
    if shown:
        context |= _of_a_script(shown) | {"draft_keys": drafts.keys_for(request)}
    if player.kind == Player.Kind.NETWORK:
        shape = shape_of(version_of(player))
        context |= {"network": shape, "its_game": GAMES[shape.game].label}
    if player.kind in Player.UPLOADED:
        context["rivals"] = _rivals(player)
    return render(request, "players/bot.html", context)


@require_safe
def the_view(request: HttpRequest) -> HttpResponse:
    return render(request, "players/view_fields.html", {"sections": view_fields.SECTIONS})


def _game_asked(request: HttpRequest) -> str:
    return request.GET["game"] if request.GET.get("game") in GAMES else PRESETS[DEFAULT_VARIANT].rules.game


def _own_bot(request: HttpRequest, slug: str) -> Player:
    player = get_object_or_404(
        Player.objects.visible_to(reader_of(request)).exclude(kind=Player.Kind.PERSON), slug=slug
    )
    permissions.check_may_read_faults(request.user, player)
    return player


def _version_asked(request: HttpRequest, player: Player) -> BotVersion:
    asked = request.GET.get("version", "")
    return get_object_or_404(
        player.versions, version=int(asked) if asked.isdecimal() and len(asked) < 10 else player.version
    )


def _of_a_script(version: BotVersion) -> dict[str, Any]:
    trials = sorted(trials_of(version), key=lambda trial: not trial.faults)
    costliest = max(trials, key=lambda trial: trial.most_fuel or 0, default=None)
    return {
        "shown": version,
        "files": files_of(version),
        "trials": [(GAMES[trial.game].label, trial) for trial in trials],
        "failing_lines": sorted({fault.line for trial in trials for fault in trial.faults if fault.line}),
        "costliest": costliest if costliest and costliest.most_fuel else None,
        "budget": MOVE_FUEL,
    }


def _after_saving(request: HttpRequest, player: Player, before: Player | None = None) -> HttpResponse:
    """Goes on to the page that sent the user here, unless the trial has something to show first."""
    is_new = before and player.version != before.version
    sentence = _("Version {version} is saved.", version=player.version) if is_new else _("Your bot is saved.")
    own_page, following = reverse("bot", args=[player.slug]), onward(request)
    if player.kind == Player.Kind.SCRIPT and any(trial.faults for trial in trials_of(version_of(player))):
        warning = _("It had faults in its trial.")
        messages.error(request, f"{sentence} {warning}")
        return redirect(f"{own_page}?{urlencode({'next': following})}" if following else own_page)
    messages.success(request, sentence)
    return redirect(following or own_page)


def _rivals(player: Player) -> dict[str, Any]:
    """What the form "Compare with…" offers: the version before, and the bots of the first game that it plays."""
    game = GAMES[next(iter(games_of(player)))]
    earlier = [f"{player.slug}@{player.version - 1}"] if player.version and player.version > 1 else []
    return {
        "names": [*earlier, *(slug for slug, each in installed_bots().items() if game.key in each.games)],
        "first": earlier[0] if earlier else STRONGEST[game.key],
        "variant": next(iter(game.presets)),
    }

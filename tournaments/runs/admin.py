from typing import Any

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy

from games.bots.names import bot_name
from games.common.language import _, ngettext
from games.site.admin import WithActions, time_column
from games.site.roles import caller
from games.site.tags import roughly
from tournaments.runs import creating, describing, lifecycle
from tournaments.runs.forms import SETUP, Draft, TournamentForm
from tournaments.runs.models import Setup, Tournament
from tournaments.runs.results import names_of, standings_of
from tournaments.scoring.standings import Standings


def standings_table(standings: Standings) -> str:
    context = {
        "standings": standings,
        "block_explained": describing.of_a_block(),
        "seen": {row.player for row in standings.results},
    }
    return render_to_string("runs/admin/standings.html", context)


class SetupAdmin(WithActions):
    allowed: tuple[str, ...] = ("add",)
    search_fields = ("name",)
    list_select_related = ("variant",)
    change_form_template = "runs/admin/change_form.html"

    def get_form(self, request: HttpRequest, obj: Model | None = None, change: bool = False, **kwargs: Any) -> Any:
        # Django makes a new class for each request.
        form: Any = super().get_form(request, obj, change, **kwargs)
        form.user = caller(request)
        return form

    @admin.display(description=gettext_lazy("Variant"), ordering="variant")
    def rules(self, setup: Setup) -> str:
        return setup.variant.label

    @admin.display(description=gettext_lazy("On the site"))
    def page(self, setup: Setup) -> str:
        return format_html('<a href="{}">{}</a>', reverse(str(self.opts.model_name), args=[setup.pk]), _("Its page"))


@admin.register(Tournament)
class TournamentAdmin(SetupAdmin):
    list_display = ("title", "status", "rules", "pairing", "progress", "starts", "why_it_failed", "page")
    list_filter = ("status", "pairing")
    actions = ("cancel", "run_again")
    _SHOWN = (
        "name", "status", "rules", "description", "progress", "why_it_failed", "lineup", "keep", "duplicate",
        "schedule", "starts", "started", "ended", "hash", "revealed", "standings",
    )  # fmt: skip

    starts = time_column("starts_at", gettext_lazy("Starts"))
    started = time_column("started_at", gettext_lazy("Started"))
    ended = time_column("ended_at", gettext_lazy("Ended"))

    def get_urls(self) -> list[URLPattern]:
        advise = self.admin_site.admin_view(self.advise)
        return [path("advice/", advise, name="tournaments_tournament_advice"), *super().get_urls()]

    def advise(self, request: HttpRequest) -> HttpResponse:
        """For every form with a box of entrants."""
        return JsonResponse({"text": Draft(request.GET).advice()})

    def get_fields(self, request: HttpRequest, obj: Model | None = None) -> Any:
        return self._SHOWN if obj else (*SETUP, "starts_at", "seed")

    def get_readonly_fields(self, request: HttpRequest, obj: Model | None = None) -> Any:
        return self._SHOWN if obj else ()

    def get_form(self, request: HttpRequest, obj: Model | None = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, **({} if obj else {"form": TournamentForm}), **kwargs)

    def save_model(self, request: HttpRequest, obj: Tournament, form: Any, change: bool) -> None:
        obj.pk = form.create().pk

    @admin.display(description=gettext_lazy("Name"), ordering="name")
    def title(self, tournament: Tournament) -> str:
        return tournament.title

    @admin.display(description=gettext_lazy("How it is played"))
    def description(self, tournament: Tournament) -> str:
        return describing.of_tournament(tournament)

    @admin.display(description=gettext_lazy("Progress"))
    def progress(self, tournament: Tournament) -> str:
        played, games = tournament.games_played, tournament.games
        if left := tournament.time_left:
            return _("{played:,} of {games:,} games, about {time} left", played=played, games=games, time=roughly(left))
        return ngettext("{played:,} of {count:,} game", "{played:,} of {count:,} games", games, played=played)

    @admin.display(description=gettext_lazy("Why it failed"))
    def why_it_failed(self, tournament: Tournament) -> str:
        return str(tournament.failure) or self.get_empty_value_display()

    @admin.display(description=gettext_lazy("Entrants"))
    def lineup(self, tournament: Tournament) -> str:
        return ", ".join(
            bot_name(name.entrant) for name in names_of(list(tournament.entrants.select_related("player")))
        )

    @admin.display(description=gettext_lazy("SHA-256 of salt and seed"))
    def hash(self, tournament: Tournament) -> str:
        return tournament.seed_hash

    @admin.display(description=gettext_lazy("Salt and seed"))
    def revealed(self, tournament: Tournament) -> str:
        return f"{tournament.salt}:{tournament.seed}" if tournament.seed_is_public else _("It is still secret.")

    @admin.display(description=gettext_lazy("Standings"))
    def standings(self, tournament: Tournament) -> str:
        return standings_table(standings_of(tournament))

    @admin.action(description=gettext_lazy("Cancel the chosen"))
    def cancel(self, request: HttpRequest, chosen: QuerySet[Tournament]) -> HttpResponse | None:
        if not (question := self.asking_first(request, chosen, describing.of_cancelling())):
            self.for_each(request, chosen, lambda each: lifecycle.cancel(each.pk), _("It is cancelled."))
        return question

    @admin.action(description=gettext_lazy("Run again, with a new seed"))
    def run_again(self, request: HttpRequest, chosen: QuerySet[Tournament]) -> None:
        self.for_each(
            request, chosen, lambda each: creating.run_again(each, by=caller(request)), _("A run is starting.")
        )

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy

from games.common.language import _
from games.site.admin import WithActions, time_column
from tournaments.experiments import running
from tournaments.experiments.models import Experiment
from tournaments.runs import describing


@admin.register(Experiment)
class ExperimentAdmin(WithActions):
    """Staff see who is using the workers, and can stop them. The question and the answer are the owner's alone."""

    allowed = ("delete",)
    _STORED = ("id", "owner", "status", "games_played", "games", "weight")
    list_display = fields = readonly_fields = (*_STORED, "started")
    list_display_links = None
    list_filter = ("status",)
    actions = ("cancel",)

    started = time_column("created_at", gettext_lazy("Started"))

    def get_queryset(self, request: HttpRequest) -> QuerySet[Experiment]:
        return Experiment.objects.unscoped().only(*self._STORED, "created_at").select_related("owner")

    def delete_model(self, request: HttpRequest, obj: Experiment) -> None:
        running.remove(obj)

    @admin.action(description=gettext_lazy("Cancel the chosen"))
    def cancel(self, request: HttpRequest, chosen: QuerySet[Experiment]) -> HttpResponse | None:
        if not (question := self.asking_first(request, chosen, describing.of_cancelling())):
            self.for_each(request, chosen, lambda each: running.cancel(each.pk), _("It is cancelled."))
        return question

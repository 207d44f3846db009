from functools import partial
from typing import Any

from rest_framework import serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from games.common.errors import InvalidError
from games.common.language import _
from games.live.waiting import Lookout
from games.players.fields import EntryName
from games.players.models import Entry
from games.rules.registry import DEFAULT_VARIANT
from games.rules.state import MOST_SEATS, USUAL_TABLE_SIZE
from games.site.api.routes import IdViewSet, detail, page_of_type, paged, route
from games.site.db.paging import page_of
from games.site.inputs import CountedList, Input, Paged, Text, Wait, paging
from games.site.roles import caller
from games.site.scopes import reader_of
from games.variants.fields import VariantSlug
from games.variants.variants import preset
from tournaments.comparing import of_bots
from tournaments.comparing.comparison import MOST_GAMES
from tournaments.experiments import running, starting
from tournaments.experiments.models import Experiment
from tournaments.experiments.replies import ExperimentInfo, experiment_info, own_experiment, without_examples
from tournaments.runs.api import ended_among
from tournaments.seasons import hand_ins

for_experiments = Lookout[int]("experiments", partial(ended_among, Experiment))
# For each kind: the fields that it needs, and those that it alone may have beside them.
_FIELDS = {
    "bots": (("a", "b"), ("field", "table_size", "margin", "max_games", "games")),
    "rules": (("change", "bots", "games"), ()),
}
_COMMON = ("variant", "rules", "seed")


class RivalName(EntryName):
    """Also a private bot that has been handed in to the caller, in the version that was."""

    def to_internal_value(self, data: Any) -> Entry:
        return hand_ins.private_entry_called(str(data), self.context["reader"]) or super().to_internal_value(data)


class NewExperiment(Input):
    kind = serializers.ChoiceField(
        Experiment.Kind.values, help_text="Whether two bots or two sets of rules are compared."
    )
    a = RivalName(required=False, help_text="For `bots`: a slug or `slug@VERSION`.")
    b = RivalName(required=False, help_text="For `bots`: the one that `a` is compared with.")
    field = CountedList(
        child=EntryName(),
        max_length=of_bots.LARGEST_FIELD,
        required=False,
        help_text="For `bots`: those in the other seats; by default `b`.",
    )
    table_size = serializers.IntegerField(
        required=False, help_text=f"For `bots`; by default {USUAL_TABLE_SIZE}, if the pack allows."
    )
    margin = serializers.FloatField(
        required=False,
        help_text=f"For `bots`: a smaller difference counts as level; by default {of_bots.DEFAULT_MARGIN}.",
    )
    max_games = serializers.IntegerField(
        min_value=1,
        max_value=MOST_GAMES,
        required=False,
        help_text=f"For `bots`: when to give up. By default {of_bots.DEFAULT_MAX_GAMES:,}, or what is left of your "
        "allowance.",
    )
    games = serializers.IntegerField(
        min_value=1, max_value=MOST_GAMES, required=False, help_text="A fixed number of games. `rules` needs it."
    )
    change = serializers.DictField(required=False, help_text="For `rules`: the options to change.")
    bots = CountedList(
        child=EntryName(), max_length=MOST_SEATS, required=False, help_text="For `rules`: one for each seat."
    )
    variant = VariantSlug(required=False, help_text=f"By default `{DEFAULT_VARIANT}`.")
    rules = serializers.DictField(required=False, help_text="The options that differ from the variant's.")
    seed = Text(max_length=200, trim_whitespace=False, required=False, help_text="By default one is drawn.")


class Experiments(IdViewSet):
    permission_classes = (IsAuthenticated,)

    @route("list_experiments", page_of_type(ExperimentInfo), query=Paged)
    def list(self, request: Request, query: dict[str, Any]) -> object:
        """Your experiments, the last made first. Their example games are left out."""
        page = page_of(caller(request).experiments.defer("sums", "waiting", "trace"), **paging(query))
        return paged(request, page, without_examples(page.rows))

    @route("get_experiment", ExperimentInfo, query=Wait)
    def retrieve(self, request: Request, id: str, query: dict[str, Any]) -> ExperimentInfo:
        """With `wait`, the reply comes as soon as it has ended, or when the time is up."""
        if query["wait"]:
            for_experiments.wait(own_experiment(request, int(id)).pk, query["wait"])
        return experiment_info(own_experiment(request, int(id)))

    @route("create_experiment", ExperimentInfo, code=201, body=NewExperiment)
    def create(self, request: Request, body: dict[str, Any]) -> ExperimentInfo:
        """Compare two bots, or a variant and a change of it. Only you see the experiment.

        An organiser may compare two entries of one season, though they are private.

        It counts against your daily allowance of games. A fixed number of `games` is charged at the start, and what was
        not played comes back if you cancel. Otherwise it is charged as it plays. A game counts as five if a script
        takes part, or as one for every 10 million fuel if that is more. Long games and slow bots count as several too.
        A run that uses up the allowance stops with what it has.
        """
        kind = body.pop("kind")
        _check_fields(kind, body)
        body["variant"] = body.get("variant") or preset()
        if kind == Experiment.Kind.BOTS:
            body["handed_in"] = hand_ins.are_of_one_season(body["a"], body["b"], reader_of(request))
        start = starting.compare_bots if kind == Experiment.Kind.BOTS else starting.compare_rules
        return experiment_info(start(caller(request), **body))

    @route("delete_experiment", code=204)
    def destroy(self, request: Request, id: str) -> None:
        """Delete an experiment with its result. What it has played still counts against today's allowance."""
        running.remove(own_experiment(request, int(id)))

    @route("cancel_experiment", ExperimentInfo)
    @detail("post")
    def cancel(self, request: Request, id: str) -> ExperimentInfo:
        """Stop an experiment. What is known so far stays as its result."""
        return experiment_info(running.cancel(own_experiment(request, int(id)).pk))


def _check_fields(kind: str, body: dict[str, Any]) -> None:
    needed, optional = _FIELDS[kind]
    for name in body:
        if name not in (*needed, *optional, *_COMMON):
            raise InvalidError(
                _("An experiment of the kind {kind!r} has no {name!r}.", kind=kind, name=name),
                code="unknown_field",
                field=name,
            )
    for name in needed:
        if name not in body:
            raise InvalidError(
                _("An experiment of the kind {kind!r} needs {name!r}.", kind=kind, name=name),
                code="required",
                field=name,
            )

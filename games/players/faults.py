"""Keeping bots' recent faults, and reading those that give no card away."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import msgspec
from django.contrib.auth.models import AnonymousUser
from django.db.models import F, Q, QuerySet, Sum

from games.bots.faults import OUT_OF_MEMORY, BotFault, shown_traceback
from games.players.models import Fault, Player
from games.tables.finding import transcript_of
from games.tables.models import Table

# Of each kind, so that a flood of errors does not push out the time-outs that keep a bot from being called.
MOST_OF_A_KIND = 50
MOST_AT_A_TABLE = 10
# A fault in a round opens its game to the bot's owner, who could have faults on purpose.
MOST_GAMES_IN_A_ROUND = 3


class Author(NamedTuple):
    """A bot in one version."""

    player_id: int
    version: int | None


class Occasion(NamedTuple):
    """Where bots are playing: at a table, in a tournament, at a tournament's table, or in an experiment."""

    table_id: int | None = None
    tournament_id: int | None = None
    experiment_id: int | None = None
    experimenter_id: int | None = None
    in_a_round: bool = False

    def faults_of_its_run(self) -> QuerySet[Fault]:
        if self.tournament_id:
            return Fault.objects.filter(tournament_id=self.tournament_id)
        return Fault.objects.filter(table_id=self.table_id, experiment_id=self.experiment_id, tournament_id=None)


def timeouts_so_far(author: Author, occasion: Occasion) -> int:
    timeouts = occasion.faults_of_its_run().filter(Q(kind="timeout") | Q(cause=OUT_OF_MEMORY), **author._asdict())
    return int(timeouts.aggregate(count=Sum("count", default=0))["count"])


def record(faults: Mapping[Author, Iterable[BotFault]], occasion: Occasion) -> None:
    """In a transaction that has the table or the run locked. The bots are taken in order, which prevents deadlocks."""
    for player_id in sorted({author.player_id for author in faults}):
        own = [(author, fault) for author, each in faults.items() if author.player_id == player_id for fault in each]
        added = {fault.kind for author, fault in own if _add(author, fault, occasion)}
        for kind in added:
            _prune(player_id, kind)


def _add(author: Author, fault: BotFault, occasion: Occasion) -> bool:
    """Says whether it took a new row."""
    same = occasion.faults_of_its_run().filter(kind=fault.kind, cause=fault.cause, **author._asdict())
    # At a live table each move has its own row. A count that rose in mid-deal could give a card away.
    if occasion.table_id:
        same = same.filter(table_id=occasion.table_id, seq=fault.seq)
    if same.update(count=F("count") + fault.count):
        return False
    at_this_table = Fault.objects.filter(player=author.player_id, kind=fault.kind, table_id=occasion.table_id)
    if occasion.table_id and at_this_table.count() >= MOST_AT_A_TABLE:
        return False
    is_own = Player.objects.unscoped().filter(pk=author.player_id, space__user=occasion.experimenter_id).exists
    with_games = occasion.faults_of_its_run().filter(player=author.player_id).exclude(tournament_game=None)
    game = None if occasion.in_a_round and with_games.count() >= MOST_GAMES_IN_A_ROUND else fault.game
    Fault.objects.create(
        **author._asdict(),
        **{
            name: getattr(fault, name) for name in ("kind", "cause", "count", "message", "line", "traceback", "printed")
        },
        view=msgspec.json.encode(fault.view).decode(),
        table_id=occasion.table_id,
        tournament_id=occasion.tournament_id,
        experiment_id=occasion.experiment_id,
        in_others_experiment=bool(occasion.experiment_id) and not is_own(),
        in_a_round=occasion.in_a_round,
        tournament_game=game,
        seq=fault.seq if occasion.table_id or game else None,
    )
    return True


def _prune(player_id: int, kind: str) -> None:
    faults = Fault.objects.filter(player=player_id, kind=kind)
    if old := list(faults.order_by("-pk").values_list("pk", flat=True)[MOST_OF_A_KIND:]):
        # One that another run is counting in just now is left for the next time.
        unlocked = Fault.objects.select_for_update(skip_locked=True).filter(pk__in=old)
        Fault.objects.filter(pk__in=list(unlocked.values_list("pk", flat=True))).delete()


def recent_faults(player: Player) -> list[Fault]:
    """The last first. The caller has checked that the reader may see this bot's faults."""
    faults = list(player.faults.order_by("-pk"))
    # A remote bot's owner has seen its cards already. Any other owner may be sitting beside their bot.
    hidden = _in_hidden_deals(faults) if player.is_automatic else set()
    return [fault for fault in faults if fault.pk not in hidden]


def _in_hidden_deals(faults: Iterable[Fault]) -> set[int]:
    at_tables = [fault for fault in faults if fault.table_id]
    hidden = set()
    for table in (
        Table.objects.unscoped().filter(status__in=Table.LIVE).filter(pk__in=[fault.table_id for fault in at_tables])
    ):
        transcript = transcript_of(table, AnonymousUser())
        deals = {step.seq: step.deal for step in transcript.steps()}
        hidden |= {
            fault.pk
            for fault in at_tables
            if fault.table_id == table.pk and not (fault.seq in deals and transcript.is_public(deals[fault.seq]))
        }
    return hidden


def in_words(fault: Fault | BotFault) -> dict[str, str]:
    """The fields of a reply that go by the reader's language."""
    return {"message": str(fault.message), "traceback": shown_traceback(fault.traceback)}

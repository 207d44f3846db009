"""A tournament's batches: playing one, and counting it."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, cast

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet, prefetch_related_objects

from games.bots.bot import Bot
from games.bots.faults import BotFault, has_runaways
from games.bots.scripts.bot import ScriptBot
from games.bots.supervised import begin_batch, take_faults, take_fuel
from games.common import pausing
from games.common.errors import ConflictError
from games.common.every import Every
from games.common.language import Reason, translatable
from games.players.bots import bot_of
from games.players.faults import Author, Occasion
from games.players.models import Player
from games.site.db import bulk, locks
from games.spaces.models import Space
from games.tables import codec, store, titles
from games.tables.derived import tallies
from games.tables.derived.deriving import Played, Sitter
from games.tables.models import Table
from games.tables.store import new_table
from tournaments.runs import allowance, batches, counting, lifecycle, result_queue
from tournaments.runs.models import Batch, Checksums, Entrant, FaultyGame, Group, Setup, Tournament
from tournaments.scoring.pairing import Fixture, checksum, has_fault
from tournaments.scoring.totals import Totals


class _FaultyRow(bulk.Row, kw_only=True):
    tournament_id: int
    number: int
    events: str
    format: int = codec.FORMAT


class Outcome(NamedTuple):
    """A batch that has been played. It has `games` if they are kept, and otherwise `checksums` and `faulty`."""

    first_game: int
    played: int
    totals: Totals
    games: store.Prepared | None
    checksums: str
    faulty: list[_FaultyRow]
    faults: dict[Author, list[BotFault]]
    fuel: int


class Lineup:
    """A tournament's bots in their pinned versions, for some of its entrants or all. Once made it needs no database."""

    def __init__(
        self,
        tournament: Tournament,
        numbers: Collection[int] | None = None,
        at_hand: Mapping[int, Bot[Any]] = {},
        *,
        again: bool = False,
    ) -> None:
        """`at_hand` has, by player id, the bots that the caller has read from local files.

        In a game that is played `again`, the time-outs that a bot had later do not count against it.
        """
        if tournament.versions != lifecycle.versions_now(tournament):
            raise ConflictError(
                translatable(
                    "This version of Kille has other rules, shuffles or pairings than the tournament was played with."
                ),
                code="version_missing",
            )
        prefetch_related_objects([tournament], "space")
        entrants = tournament.entrants.select_related("player")
        chosen = list(entrants if numbers is None else entrants.filter(number__in=numbers))
        self.tournament, self.rules = tournament, tournament.variant.rules
        # A bot that has entered twice is loaded once, so that its time-outs add up.
        authors = {each.number: Author(each.player_id, each.version) for each in chosen}
        players = {each.player_id: each.player for each in chosen}
        occasion = None if again else Occasion(tournament_id=tournament.pk)
        self._by_author = {
            author: at_hand.get(author.player_id) or bot_of(players[author.player_id], author.version, occasion)
            for author in set(authors.values())
        }
        for bot in self._by_author.values():
            if isinstance(bot, ScriptBot):
                bot.budget = tournament.move_fuel
        self.bots = {number: self._by_author[author] for number, author in authors.items()}
        self.sitters = {each.number: sitter_of(each) for each in chosen}

    def play(self, group: Group, blocks: range, on_pause: Callable[[], object] = lambda: None) -> Outcome:
        tournament, league = self.tournament, group.league(self.tournament)
        keeps_games = tournament.keep == Setup.Keep.GAMES
        totals, kept, checksums, faulty = Totals(), list[Played](), list[str](), list[_FaultyRow]()

        begin_batch(self._by_author.values())
        for block in blocks[:: league.blocks_alike]:
            if block != blocks.start:
                pausing.between_blocks(on_pause)
            fixtures = [each for more in range(league.blocks_alike) for each in league.fixtures(block + more)]
            games = [(fixture, fixture.play(self.rules, self.bots)) for fixture in fixtures]
            first = league.first_game_of(block)
            seated = [(fixture.counted, match.events) for fixture, match in games]
            forced = totals.add_block(seated, progress=tournament.progress_at(first))
            if keeps_games:
                tables = [
                    table_for(tournament, fixture, status=Table.Status.FINISHED, block=first) for fixture, _ in games
                ]
                for table, (fixture, match) in zip(tables, games, strict=True):
                    # Tallies are kept by the day, and a block must not lie across midnight.
                    table.played_at, table.played_from = tables[0].played_at, tables[0].played_from
                    kept.append(
                        Played(table, [self.sitters[each] for each in fixture.seating], match.events, match.state)
                    )
            else:
                size = group.table_size
                by_block = (games[start : start + size] for start in range(0, len(games), size))
                checksums += (checksum(match.events for _, match in each) for each in by_block)
                faulty += [
                    _FaultyRow(tournament_id=tournament.pk, number=fixture.number, events=codec.encode(match.events))
                    for fixture, match in games
                    if forced and has_fault(match.events)
                ]
        prepared = store.prepare(kept) if keeps_games else None
        played = len(blocks) * group.table_size
        found = {author: each for author, bot in self._by_author.items() if (each := take_faults(bot))}
        first, fuel = league.first_game_of(blocks.start), take_fuel(self._by_author.values())
        return Outcome(first, played, totals, prepared, "".join(checksums), faulty, found, fuel)


class TournamentWork(batches.Work[Tournament, Outcome]):
    def running(self) -> QuerySet[Tournament]:
        """Those with remote bots are played at live tables instead."""
        return (
            Tournament.objects.unscoped()
            .filter(status=Tournament.Status.RUNNING, duplicate=True)
            .select_related("variant")
        )

    def for_workers(self) -> QuerySet[Tournament]:
        """A class from a local file is played only by the command that has read it."""
        local = Entrant.objects.filter(tournament=OuterRef("pk"), player__kind=Player.Kind.LOCAL)
        return self.running().exclude(Exists(local))

    def play(self, run: Tournament, batch: Batch) -> Outcome:
        group, report = group_of(batch), Every(batches.SECONDS_BETWEEN_REPORTS)
        lineup = Lineup(run, group.members)

        def on_pause() -> None:
            if run.weight and report.is_due():
                self._charge(run.pk, take_fuel(lineup.bots.values()))

        return lineup.play(group, batch.span, on_pause)

    def _charge(self, run_id: int, fuel: int) -> None:
        """For a batch that is not done, since scripts can make one last for hours."""
        own = self.running().filter(pk=run_id)
        tournament = own.first() if fuel and own.update(fuel=F("fuel") + fuel) else None
        if tournament and (reason := allowance.why_it_must_stop(tournament.created_by, tournament)):
            self.fail(run_id, reason)

    def record(self, run: Tournament, batch: Batch, result: Outcome) -> bool:
        if result.games:
            store.add(result.games)
            result.games.tallies.queue(run.pk)
        else:
            Checksums.objects.create(tournament=run, first_game=result.first_game, digits=result.checksums)
            bulk.insert(FaultyGame, result.faulty)
        found = list(result.faults.items())
        queued = counting.Result(group_of(batch).pk, result.played, result.totals, result.fuel, found)
        return result_queue.add(run, queued, urgent=has_runaways(result.faults.values()))

    @transaction.atomic
    def count(self, run_id: int) -> None:
        tournament = self.running().select_for_update(of=["self"], no_key=True).filter(pk=run_id).first()
        if tournament is None:
            return
        if tournament.keep == Setup.Keep.GAMES:
            # A rebuild takes this first too, and the tallies and the ratings in the other order.
            locks.join_writers(Table)
        if not (results := counting.add_queued(tournament)):
            return
        lifecycle.move_on(tournament)
        if any(result.fuel for result in results) and (
            reason := allowance.why_it_must_stop(tournament.created_by, tournament)
        ):
            self.fail(run_id, reason)
        tallies.add_queued(run_id)

    def fail(self, run_id: int, reason: Reason) -> None:
        lifecycle.fail(run_id, reason)


def group_of(batch: Batch) -> Group:
    return cast("Group", batch.group)


def table_for(tournament: Tournament, fixture: Fixture, **fields: object) -> Table:
    return new_table(
        tournament.variant,
        len(fixture.seating),
        space=tournament.space,
        public=tournament.space_id == Space.SITE,
        withheld=tournament.space_id != Space.SITE,
        origin=Table.Origin.TOURNAMENT,
        tournament_id=tournament.pk,
        tournament_game=fixture.number,
        title=titles.of_a_demo_game(fixture.number) if tournament.demo else "",
        **fields,
    )


def sitter_of(entrant: Entrant) -> Sitter:
    return Sitter(entrant.player_id, entrant.copy, entrant.version, entrant.version_named or None)

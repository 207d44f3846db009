"""The second step of an import: deciding what each game is. It writes nothing. `POST imports/` has the rules."""

import hashlib
import re
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Literal, NamedTuple, cast

from django.contrib.auth.models import User
from django.dispatch import Signal
from msgspec import Struct

from games.common.errors import ChangedError, ConflictError
from games.common.language import _, either
from games.common.text import quoted
from games.imports import differences, matching
from games.imports.checking import MOST_MISTAKES, in_chunks
from games.imports.contents import Incoming
from games.imports.roster import Roster
from games.records.mistakes import Mistake, RecordError
from games.records.reading import Warnings
from games.records.record import LONGEST
from games.site import versions
from games.site.scopes import OPERATOR, Reader
from games.spaces import spaces
from games.spaces.models import Space
from games.tables.models import Table
from games.tables.seating import players_at

Outcome = Literal["created", "replaced", "duplicate"]
# The table that a game corrects, or that it is another game, or that it is to be left out.
Answer = int | Literal["new", "skip"]

_MOST_OFFERED = 3
_MOST_COMPARED = 100


# Sent with the `space`, its `games` that are about to be saved, and `warn`, which takes a sentence.
checking_games = Signal()


class ImportOptions(Struct, frozen=True, kw_only=True):
    """What the importer has said of a file."""

    replace: bool = False
    # By record number, and under 0 for all the others that are in doubt. These go before `replace`.
    answers: dict[int, Answer] = {}
    # By name, the ids of the people whom they mean, now and in later imports.
    taken_as: dict[str, int] = {}
    # For a caller who puts every doubt to the user, and so needs no default or warning.
    asks: bool = False
    # For a game that is edited in place, where a name that is not known is nobody who was made anonymous.
    names_are_exact: bool = False
    # The versions of the file's one game, or the `digest` of the plan, that the user went by.
    if_match: list[str] | None = None
    digest: str | None = None


def answers_in(text: str) -> dict[int, Answer]:
    """From `3:17,4:new,skip`. Raises ValueError."""
    answers: dict[int, Answer] = {}
    for part in text.split(","):
        if not (found := re.fullmatch(r"(?:([1-9][0-9]{0,8}):)?(new|skip|(?<=:)[0-9]{1,18})", part.strip())):
            raise ValueError(_("{part} is no answer such as 3:17, 3:new, 3:skip, new or skip", part=quoted(part)))
        answers[int(found[1] or 0)] = int(found[2]) if found[2].isdecimal() else cast("Answer", found[2])
    return answers


class Target(NamedTuple):
    """Where the games go. The operator, who runs a command, is no user."""

    space: Space
    user: User | None = None

    @property
    def reader(self) -> Reader:
        return Reader.of(self.user) if self.user else OPERATOR


class Decision(Struct, gc=False):
    outcome: Outcome = "created"
    table_id: int | None = None
    # The earlier record of the file that it repeats.
    repeats: int | None = None
    record_id: str = ""
    exported_id: str = ""
    status: str = ""
    # By seat, the anonymous players whom its names stand for.
    anonymous: dict[int, int] | None = None
    changes: list[str] | None = None


class Doubt(NamedTuple):
    """A game that is not as it is stored: `changed` under its id, `earlier` than a correction, or only `alike`."""

    kind: Literal["changed", "earlier", "alike"]
    tables: list[Table]


class _ToSave:
    """The games of a plan that are not stored as they are. It can be gone through more than once."""

    def __init__(self, plan: "Plan") -> None:
        self._plan = plan

    def __iter__(self) -> Iterator[Incoming]:
        return (game for game, decision in self._plan if decision.outcome != "duplicate")


class Plan:
    """Raises RecordError with the mistakes that the file has against what is stored."""

    def __init__(self, games: Iterable[Incoming], target: Target, options: ImportOptions, warnings: Warnings) -> None:
        self.games, self.space, self.user, self.options = games, *target, options
        self.warnings = Warnings(dict(warnings.listed), warnings.unlisted)
        self.roster = Roster(self.space, options.taken_as, self.warnings.add)
        self.decisions: list[Decision] = []
        # Both by record number.
        self.doubts: dict[int, Doubt] = {}
        self.unanswered: dict[int, ConflictError] = {}
        self._mistakes: list[Mistake] = []
        self._claimed: set[int] = set()
        self._first_with: dict[str, tuple[int, str]] = {}
        self._compared = 0

        for chunk in in_chunks(games):
            self._match(chunk)
        self._find_alike()
        self._wanted = Counter(doubt.tables[0].pk for doubt in self.doubts.values() if doubt.kind == "alike")
        for chunk in in_chunks(games):
            self._settle(chunk)
        for number, answer in options.answers.items():
            is_new = 0 < number <= len(self.decisions) and self.decisions[number - 1].outcome == "created"
            if number > len(self.decisions) or (answer == "skip" and is_new):
                reason = _(
                    "`corrects` has an answer for record {number}, which is in no doubt, or not in the file",
                    number=number,
                )
                self._mistakes.append(Mistake(code="cannot_correct", reason=reason, field="corrects"))
        if self._mistakes:
            raise RecordError(*sorted(self._mistakes, key=lambda each: each.record or 0)[:MOST_MISTAKES])
        self.roster.admit(name for game, decision in self for name in _seated_names(game, decision))
        checking_games.send(Plan, space=self.space, games=_ToSave(self), warn=self.warnings.add)

    def __iter__(self) -> Iterator[tuple[Incoming, Decision]]:
        return zip(self.games, self.decisions, strict=True)

    def count(self, outcome: Outcome) -> int:
        return sum(each.outcome == outcome for each in self.decisions)

    @property
    def digest(self) -> str:
        """Of what the user is asked. It changes if somebody corrects or adds one of those games."""
        asked = [(number, [(each.pk, each.revision) for each in doubt.tables]) for number, doubt in self.doubts.items()]
        return hashlib.sha256(repr(sorted(asked)).encode()).hexdigest()[:16]

    def check_is_clear(self) -> None:
        """Raises unless it can be carried out as it is."""
        if self.options.if_match is not None:
            (first, *others), tables = self.decisions, Table.objects.of(self.space)
            versions.check(None if others else tables.filter(pk=first.table_id or 0).first(), self.options.if_match)
        if self.options.digest not in (None, self.digest):
            raise ChangedError(
                _("Nothing is saved yet, since the saved games are not as they were shown."), code="changed"
            )
        if self.unanswered:
            refusal, *refusal.others = islice(self.unanswered.values(), MOST_MISTAKES)
            raise refusal

    def _match(self, chunk: Sequence[Incoming]) -> None:
        """By id or by exact content."""
        self.roster.look_up(name for game in chunk for name in game.names)
        tables = list(map(matching.Known(self.space, chunk).table_of, chunk))
        seated = players_at([table.pk for table in tables if table])
        for game, table in zip(chunk, tables, strict=True):
            self.decisions.append(decision := Decision())
            content, given = game.content, game.content.heading.id
            first, its_hash = self._first_with.setdefault(given or content.hash, (game.number, content.hash))
            if first != game.number:
                decision.outcome, decision.repeats = "duplicate", first
                if its_hash != content.hash:
                    self._mistake_of_two(game)
                continue
            self._check_players_differ(game)
            if table and self._is_stored_as(game, table, seated[table.pk]):
                self._take_for(game, table, seated[table.pk], "duplicate")
            elif table:
                self._doubt(game, table)

    def _is_stored_as(self, game: Incoming, table: Table, seated: matching.Players) -> bool:
        if self.options.names_are_exact and self._meant(game) != list(seated):
            return False
        has_its_id = game.content.heading.id in ("", table.record_id, table.exported_id)
        return (
            has_its_id
            and matching.says_the_same(game, table)
            and (
                table.origin != Table.Origin.IMPORT
                or matching.has_the_same_players(game, self._meant(game), seated, self.space)
            )
        )

    def _doubt(self, game: Incoming, table: Table) -> None:
        given = game.content.heading.id
        if table.origin != Table.Origin.IMPORT:
            reason = _(
                "the id {id!r} is that of table {table}, which was played here; give this game another",
                id=given,
                table=table.pk,
            )
            self._mistake(game, "id_in_use", reason)
        is_by_id = bool(given) and given in (table.record_id, table.exported_id)
        self.doubts[game.number] = Doubt("changed" if is_by_id else "earlier", [table])

    def _find_alike(self) -> None:
        """For the games that are left, among the stored ones that are left."""
        for number, doubt in list(self.doubts.items()):
            # If the file has both what a table said and what it says now, they are two games after all.
            if doubt.kind == "earlier" and doubt.tables[0].pk in self._claimed:
                del self.doubts[number]
        writable = (
            [self.user.space.pk, *spaces.organised_by(self.user).values_list("pk", flat=True)] if self.user else []
        )
        spoken_for = self._claimed | {doubt.tables[0].pk for doubt in self.doubts.values()}
        alike = matching.Alike({self.space.pk, *writable}, but=spoken_for)
        for chunk in in_chunks(filter(self._may_correct, self.games)):
            alike.read_for(chunk)
            for game in chunk:
                tables = [each for each in alike.like(game, self._meant(game)) if each.pk not in self._claimed]
                if tables:
                    self.doubts[game.number] = Doubt("alike", tables[:_MOST_OFFERED])

    def _may_correct(self, game: Incoming) -> bool:
        """With neither a title nor a date it is like every other game of those players, so it takes `replace`."""
        heading, is_left = game.content.heading, self.decisions[game.number - 1].outcome == "created"
        is_known_by = heading.id or heading.title or heading.played_at or self.options.replace
        return is_left and game.number not in self.doubts and bool(is_known_by)

    def _settle(self, chunk: Sequence[Incoming]) -> None:
        answers = {
            game.number: self._answer(game) for game in chunk if self.decisions[game.number - 1].outcome == "created"
        }
        wanted = {answer for answer in answers.values() if isinstance(answer, int)}
        wanted |= {each.pk for number in answers if number in self.doubts for each in self.doubts[number].tables}
        tables = Table.objects.of(self.space).filter(origin=Table.Origin.IMPORT).in_bulk(wanted)
        seated = players_at(tables)
        for game in (game for game in chunk if game.number in answers):
            answer, doubt = answers[game.number], self.doubts.get(game.number)
            own = [tables[each.pk] for each in doubt.tables if each.pk in tables] if doubt else []
            if same := next((each for each in own if self._is_stored_as(game, each, seated[each.pk])), None):
                del self.doubts[game.number]
                self._take_for(game, same, seated[same.pk], "duplicate")
            elif isinstance(answer, int):
                self._correct(game, answer, tables.get(answer), seated)
            elif answer == "skip" and doubt:
                self._take_for(game, doubt.tables[0], seated.get(doubt.tables[0].pk, []), "duplicate")
            elif doubt and doubt.kind == "changed" and not self.options.asks:
                reason = _(
                    "the id {id!r} is stored with other content; ask for `replace` to replace it",
                    id=game.content.heading.id,
                )
                self._mistake(game, "changed_record", reason)
            elif doubt and (answer is None or doubt.kind == "changed"):
                self.unanswered[game.number] = self._question(game, doubt)
        self._give_ids(chunk)

    def _answer(self, game: Incoming) -> Answer | None:
        options, doubt = self.options, self.doubts.get(game.number)
        if game.number in options.answers or doubt is None:
            return options.answers.get(game.number)
        table = doubt.tables[0]
        is_the_only_one = len(doubt.tables) == 1 and table.space_id == self.space.pk and self._wanted[table.pk] <= 1
        if options.replace and is_the_only_one:
            if doubt.kind == "earlier" and not options.asks:
                self.warnings.add(
                    _(
                        "{record} is an earlier form of table {table}, and replaces what that says now.",
                        record=game,
                        table=table.pk,
                    )
                )
            return table.pk
        if doubt.kind == "earlier" and not options.asks:
            self.warnings.add(
                _(
                    "{record} is table {table} in another form, and is left out. With `replace` it corrects that.",
                    record=game,
                    table=table.pk,
                )
            )
            return "skip"
        return options.answers.get(0)

    def _correct(
        self, game: Incoming, table_id: int, table: Table | None, seated: Mapping[int, matching.Players]
    ) -> None:
        doubt = self.doubts.get(game.number)
        if table is None or (doubt and doubt.kind == "changed" and table != doubt.tables[0]):
            reason = _(
                "it cannot correct table {table}, which is not an imported game here, or has another id", table=table_id
            )
            self._mistake(game, "cannot_correct", reason)
        elif table_id in self._claimed and game.content.heading.id:
            self._mistake_of_two(game)
        elif table_id in self._claimed:
            self._mistake(game, "cannot_correct", _("another record in this file is table {table}", table=table_id))
        else:
            decision = self._take_for(game, table, seated[table_id], "replaced")
            if self._compared < _MOST_COMPARED:
                self._compared += 1
                decision.changes = differences.changes(differences.Version.stored(table), self.version_of(game))

    def version_of(self, game: Incoming) -> differences.Version:
        """With the names that its players go by here."""
        names = [player.name if player else name for name, player in zip(game.names, self._meant(game), strict=True)]
        return differences.Version.of(game.content, names)

    def _question(self, game: Incoming, doubt: Doubt) -> ConflictError:
        ids, table = [str(each.pk) for each in doubt.tables], doubt.tables[0]
        reason = _("{record} may be a correction of table {tables}.", record=game, tables=either(ids))
        if table.space_id == self.space.pk:
            how = _("If it is, send `corrects={number}:{table}`.", number=str(game.number), table=ids[0])
        elif table.space.is_a_club:
            how = _(
                "That is a game of {club}. If it is, send the file with `club={slug}`.",
                club=table.space.name,
                slug=table.space.slug,
            )
        else:
            how = _("That is a game of your own. If it is, send the file without `club`.")
        otherwise = _("If it is another game, send `corrects={number}:new`.", number=str(game.number))
        where = {"record": game.number, "line": game.line, "tables": ids}
        return ConflictError(f"{reason} {how} {otherwise}", code="may_be_correction", field="corrects", **where)

    def _take_for(self, game: Incoming, table: Table, seated: matching.Players, outcome: Outcome) -> Decision:
        """If the game still has the name of somebody who was made anonymous, it is theirs in the whole file."""
        decision, meant = self.decisions[game.number - 1], self._meant(game)
        self._claimed.add(table.pk)
        decision.outcome, decision.table_id, decision.anonymous = outcome, table.pk, {}
        decision.record_id, decision.exported_id = table.record_id, table.exported_id
        decision.status = table.status
        seats = {} if self.options.names_are_exact else matching.anonymous_seats(meant, seated, table)
        if seats is None:
            reason = _(
                "table {table} has an anonymous player, who may be any of the new names; write {names} for them",
                table=table.pk,
                names=either([repr(each.name) for each in seated if each and each.anonymous]),
            )
            self._mistake(game, "anonymous_player", reason)
        for seat, player in (seats or {}).items():
            if name := game.names[seat]:
                decision.anonymous[seat] = player.pk
                if meant[seat] is None:
                    self.roster.take_as(name, player)
                taken = {"name": name, "other": player.name, "table": table.pk}
                self.warnings.add(_("{name!r} is taken to be {other!r}, who has that seat at table {table}.", **taken))
        return decision

    def _give_ids(self, chunk: Sequence[Incoming]) -> None:
        """A game with no id gets its hash. A corrected game keeps its id, unless it is now given one."""
        wanted = [game.content.heading.id or game.content.hash for game in chunk]
        taken = Table.objects.unscoped().filter(space__gt=Space.SITE, record_id__in=wanted)
        holders = list(taken.values_list("record_id", "space_id", "content_hash"))
        own = {record_id for record_id, space_id, _hash in holders if space_id == self.space.pk}
        of_others = {record_id: content for record_id, space_id, content in holders if space_id != self.space.pk}
        for game, record_id in zip(chunk, wanted, strict=True):
            decision, given, content = self.decisions[game.number - 1], game.content.heading.id, game.content.hash
            if decision.outcome == "duplicate":
                continue
            decision.status = Table.Status.FINISHED.value if game.is_finished else Table.Status.UNFINISHED.value
            if decision.outcome == "created" or given not in ("", decision.record_id, decision.exported_id):
                decision.record_id = secrets.token_hex(16) if not given and record_id in own else record_id
                # An export of everybody's games must not have one id for two.
                clashes = of_others.get(decision.record_id, content) != content
                decision.exported_id = f"{decision.record_id[: LONGEST['id'] - 9]}~{content[:8]}" if clashes else ""

    def _meant(self, game: Incoming) -> matching.Players:
        return list(map(self.roster.known, game.names))

    def _check_players_differ(self, game: Incoming) -> None:
        seen: dict[int, str | None] = {}
        for name, player in zip(game.names, self._meant(game), strict=True):
            if player and seen.setdefault(player.pk, name) != name:
                reason = _(
                    "{other!r} and {name!r} are both the player {slug}, who can have only one seat; if they are "
                    "two people, take the wrong name out of that player's aliases",
                    other=seen[player.pk],
                    name=name,
                    slug=player.slug,
                )
                self._mistake(game, "duplicate_player", reason)

    def _mistake_of_two(self, game: Incoming) -> None:
        reason = _("another record in this file has the id {id!r}, and differs", id=game.content.heading.id)
        self._mistake(game, "duplicate_id", reason)

    def _mistake(self, game: Incoming, code: str, reason: str) -> None:
        self._mistakes.append(Mistake(code=code, reason=reason, record=game.number, line=game.line))


def _seated_names(game: Incoming, decision: Decision) -> Iterator[str]:
    """Those that have to mean somebody."""
    if decision.outcome != "duplicate":
        yield from (name for seat, name in enumerate(game.names) if name and seat not in (decision.anonymous or ()))

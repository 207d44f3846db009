"""All that is a user's, as a zip file."""

from collections.abc import Callable, Iterable, Iterator

import msgspec
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q

from games.accounts.models import TokenTerms
from games.accounts.tokens import tokens_of
from games.players.files import download_of
from games.players.models import BotVersion, Player
from games.privacy.archives import as_file, files_of_games, zipped
from games.site.db.snapshots import release_connection
from games.site.scopes import Reader
from games.tables.models import Seat, Table
from games.variants.models import Variant
from tournaments.experiments.models import Experiment
from tournaments.runs.models import Tournament
from tournaments.runs.results import standings_of
from tournaments.seasons.models import SeasonEntry


def archive_of(user: User, call: Callable[..., bytes]) -> Iterator[bytes]:
    """With the games that they have sat at, and those of the people whom their clubs link them to."""
    reader, space = Reader(user.pk), user.space
    linked = Seat.objects.unscoped().filter(table=OuterRef("pk"), player__membership__user=user)
    sat = Seat.objects.unscoped().filter(table=OuterRef("pk"), mover=user)
    tables = Table.objects.visible_to(reader).filter(Q(space=space) | Q(Exists(sat)) | Q(Exists(linked)))

    def files() -> Iterator[tuple[str, Iterable[bytes]]]:
        yield "account.json", as_file(_account(user))
        yield "experiments.ndjson", (_line_of(each) for each in list(user.experiments.values_list("pk", flat=True)))
        for version_id in list(BotVersion.objects.filter(player__space=space).values_list("pk", flat=True)):
            yield from _source_of(version_id)
        yield from files_of_games(tables, call)

    return zipped(files())


def _account(user: User) -> dict[str, object]:
    players = Player.objects.of(user.space).prefetch_related("aliases").order_by("pk")
    return {
        "username": user.username,
        "first_name": user.first_name,
        "last_name": user.last_name,
        "email": user.email,
        "joined_at": user.date_joined,
        "visibility": user.space.visibility,
        "tokens": [
            {"name": terms.name, "scope": terms.scope, "created_at": token.created, "expires_at": token.expiry}
            for token in tokens_of(user)
            for terms in [TokenTerms.of(token)]
        ],
        "players": [
            {
                **{name: getattr(each, name) for name in ("slug", "name", "kind", "private", "version", "games")},
                "aliases": [alias.name for alias in each.aliases.all()],
            }
            for each in players
        ],
        "variants": list(Variant.objects.of(user.space).order_by("pk").values("slug", "name", "game", "options")),
        "clubs": [
            {
                "club": each.club.slug,
                "name": each.club.name,
                "role": each.role,
                "player": each.player and each.player.slug,
                "full_name": each.full_name,
                "reference": each.reference,
                "made_by_club": hasattr(each, "account"),
            }
            for each in user.memberships.select_related("club", "player", "account").order_by("pk")
        ],
        "entries": [
            {"season": each.season.name, "club": each.season.club.slug, "player": str(each.entry)}
            for each in SeasonEntry.objects.filter(member=user, season__club__memberships__user=user)
        ],
        "tournaments": [
            {"id": str(each.pk), "name": each.name, "status": each.status, "standings": standings_of(each)}
            for each in Tournament.objects.of(user.space).order_by("pk")
        ],
    }


def _line_of(experiment_id: int) -> bytes:
    found = Experiment.objects.unscoped().filter(pk=experiment_id)
    rows = list(found.values("id", "name", "status", "created_at", "design", "games_played", "result"))
    release_connection()
    return msgspec.json.Encoder().encode_lines(rows)


def _source_of(version_id: int) -> Iterator[tuple[str, Iterable[bytes]]]:
    """Nothing for a remote bot's version, which is only a number."""
    version = BotVersion.objects.filter(pk=version_id).select_related("player").first()
    download = version and download_of(version)
    release_connection()
    if version and download:
        yield f"bots/{version.player.slug}/version-{version.version}{download.suffix}", [download.content]

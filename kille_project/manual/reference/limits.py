"""The limits that users can meet, each with its value from the code that enforces it."""

from datetime import timedelta

from games.analysis import review
from games.analysis.unknowns import budget
from games.bots import supervised
from games.bots.networks import network
from games.bots.scripts import limits as scripts
from games.common import limits, workbooks
from games.imports import jobs
from games.loading import scripts as script_files
from games.players import faults
from games.records import limits as files
from games.records import record
from games.rules import state
from games.rules.relatives import checks as packs
from games.site.serving import helpers
from kille_project.environment import VARIABLES
from kille_project.manual.reference.markdown import page, table
from tournaments.runs import allowance, creating
from tournaments.seasons import organising, plans, rounds

_INTRODUCTION = """Input that is too large gets a 400 or a 413 before any work is done. An owner who has reached a \
limit on stored things gets a 409, and keeps all that they have. Too many requests get a 429, with `Retry-After`. \
[Settings](settings.md) can change the limits that name one."""


def _bytes(count: int) -> str:
    return f"{count // limits.MEBIBYTE} MiB" if count >= limits.MEBIBYTE else f"{count // 1024} KiB"


def _time(span: timedelta) -> str:
    return f"{span.days} days" if span.days > 1 else f"{span // timedelta(hours=1)} hours"


_REQUESTS = int(VARIABLES["KILLE_REQUESTS_A_MINUTE"].default)
_LIMITS: dict[str, dict[str, int | str]] = {
    "Requests": {
        "requests a minute, for a user or an address (`KILLE_REQUESTS_A_MINUTE`)": _REQUESTS,
        "imports, exports, analyses and uploads of bots a minute": _REQUESTS // limits.REQUESTS_FOR_A_HEAVY_ONE,
        "failed logins a minute, for one name from one address": limits.FAILED_LOGINS_A_MINUTE,
        "sign-ups a minute from one address": limits.SIGNUPS_A_MINUTE,
        "mails for a forgotten password a minute from one address": limits.RESET_MAILS_A_MINUTE,
        "a JSON body": _bytes(limits.JSON_BYTES),
        "nesting of JSON": files.JSON_DEPTH,
        "`page_size`": limits.PAGE_SIZE,
        "`page_size` for events": limits.EVENTS_IN_A_PAGE,
        "`page_size` for players' statistics": limits.PLAYERS_IN_A_PAGE,
        "`wait`, in seconds": limits.WAIT_SECONDS,
        "requests that wait in one web process": limits.WAITERS,
        "seconds for an analysis, a replay or a check of a file, and as many in its queue": int(
            helpers.for_reading.seconds
        ),
        "seconds for an import, and as many in its queue": int(helpers.for_writing.seconds),
        "seconds before a download that is not read is cut off": limits.SILENT_CLIENT_SECONDS,
    },
    "What a user may have": {
        "tokens": limits.TOKENS_A_USER,
        "tables that are open or in play": limits.LIVE_TABLES_A_USER,
        "house rules (a club may have as many)": limits.VARIANTS_AN_OWNER,
        "bots": limits.BOTS_A_USER,
        "versions of one bot": limits.VERSIONS_A_BOT,
        "aliases of one player": limits.ALIASES_A_PLAYER,
        "clubs to organise": limits.CLUBS_AN_ORGANISER,
        "experiments and rounds that are running": allowance.MOST_RUNNING,
        "their games in a day, from midnight UTC (`KILLE_EXPERIMENT_GAMES_A_DAY`)": int(
            VARIABLES["KILLE_EXPERIMENT_GAMES_A_DAY"].default
        ),
        "time to undo a change": _time(limits.UNDO_LIFE),
    },
    "Files": {
        "an upload": _bytes(limits.UPLOAD_BYTES),
        "games in an upload": limits.RECORDS_IN_A_REQUEST,
        "how long the import page keeps a file": _time(jobs.KEPT),
        "deals in a game": state.MOST_DEALS,
        "characters in one record, or one line of CSV": files.RECORD_CHARACTERS,
        "characters in a player's name": record.LONGEST_NAME,
        **{f"characters in a record's `{field}`": most for field, most in record.LONGEST.items()},
        "rows above a scoresheet's header": files.ROWS_ABOVE_HEADER,
        "rows in one game": files.ROWS_IN_A_GAME,
        "characters in a cell, other than of the source": files.CELL_CHARACTERS,
        "columns in CSV": files.CSV_COLUMNS,
        "empty lines": files.EMPTY_LINES,
        "rows that name no player": files.ROWS_OF_NO_PLAYER,
        "an xlsx file, unpacked": _bytes(files.XLSX_UNPACKED_BYTES),
        "columns that are read of an xlsx file": files.XLSX_COLUMNS,
        "different texts in an xlsx file": files.XLSX_DIFFERENT_TEXTS,
        "rows in an xlsx file, imported or exported": workbooks.MOST_ROWS,
        "mistakes that are listed for one record": files.MISTAKES_IN_A_RECORD,
        "warnings that are listed for one file": files.WARNINGS,
    },
    "Bots": {
        "fuel for one move, unless a season sets less": scripts.MOVE_FUEL,
        "memory": _bytes(scripts.MEMORY_BYTES),
        "characters printed in one move": scripts.PRINTED_CHARACTERS,
        "time-outs before a bot is no longer called in a live game or a batch": supervised.MOST_TIMEOUTS,
        "one Python file": _bytes(scripts.SCRIPT_BYTES),
        "all of a script's files": _bytes(script_files.MOST_BYTES),
        "files in a script": script_files.MOST_FILES,
        "characters in a file's path": script_files.LONGEST_PATH,
        "a zip of a script": _bytes(script_files.ZIP_BYTES),
        "a network": _bytes(network.MOST_BYTES),
        "layers in a network": network.MOST_LAYERS,
        "faults of each kind that are kept": faults.MOST_OF_A_KIND,
    },
    "Analysis": {
        "choices in one review": review.MOST_CHOICES,
        "seconds for a script in one request for odds or a what-if": int(scripts.ANALYSIS_SECONDS),
        "steps to work out the unknown cards of one deal": budget.STEPS_FOR_A_DEAL,
        "the same in one request": budget.STEPS_FOR_A_REQUEST,
    },
    "Tournaments": {
        "entrants": creating.MOST_ENTRANTS,
        "games": creating.MOST_GAMES,
        "games, if only totals are kept": creating.MOST_UNSTORED_GAMES,
        "games, with a remote bot": creating.MOST_REMOTE_GAMES,
    },
    "Clubs": {
        "members": limits.MEMBERS_A_CLUB,
        "people in a class list": limits.PEOPLE_IN_A_LIST,
        "seasons": organising.MOST_SEASONS,
        "rounds in a season": rounds.MOST_ROUNDS,
        "people in a seating plan": plans.MOST_PEOPLE,
        "sittings in an evening": plans.MOST_SITTINGS,
        "webhooks": limits.WEBHOOKS_A_CLUB,
        "webhooks of the site": limits.WEBHOOKS_OF_THE_SITE,
    },
    "A pack of your own": {
        "kinds of card": packs.MOST_RANKS,
        "copies of one": packs.MOST_COPIES,
        "cards": packs.MOST_CARDS,
        "characters in a card's name": packs.LONGEST_NAME,
        "characters in its call": packs.LONGEST_CALL,
    },
}


def reference() -> str:
    parts = [_INTRODUCTION]
    for title, group in _LIMITS.items():
        rows = [(what, most if isinstance(most, str) else f"{most:,}") for what, most in group.items()]
        parts += [f"## {title}", table(("what", "at most"), rows)]
    return page("Limits", parts)

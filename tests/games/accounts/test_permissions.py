"""Who may do what: every route and page, against a visitor, a stranger, the owner and staff.

Every space here is public, so that each refusal is for what is asked. games/spaces/test_marks.py has private ones.
"""

import re

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver, resolve

from games.exports.columns import DATASETS
from games.exports.files import WRITERS
from tests.support.bots import STANDS
from tests.support.cases import RECORDS
from tests.support.clubs import entrant, found, new_season, swapping
from tests.support.playing import random_record
from tests.support.tournaments import play_all, run

pytestmark = pytest.mark.usefixtures("published")

API = "/api/v1/"
LEAGUE = {"name": "League", "entrants": ["random"] * 3, "games": 3}
EXPERIMENT = {"kind": "bots", "a": "random", "b": "counter", "games": 12}
SECRET = ["ada.secret", "random", "random"]
LOGIN = "login"

ALL = (200, 200, 200, 200)
USERS = (401, 200, 200, 200)
USERS_MAKE = (401, 201, 201, 201)
OWNER_OR_STAFF = (401, 403, 200, 200)
STAFF = (401, 403, 403, 200)
STAFF_MAKE = (401, 403, 403, 201)
SEATS_OWNER = (403, 403, 200, 403)
LOGGED_IN = (LOGIN, 200, 200, 200)

ROUTES = [
    *(
        ("GET", path, None, ALL)
        for path in (
            "cards/", "schema/", "docs/", "variants/", "variants/ada.house/", "players/", "players/ada.data/",
            "tables/", "tables/{imported}/", "tables/{playing}/events/", "tables/{playing}/state/",
            "tables/{playing}/record/", "tables/{imported}/odds/?at=4&model=random",
            "tables/{imported}/unknowns/", "tables/{playing}/unknowns/",
            "tables/{playing}/review/", "deals/", "swaps/", "eliminations/", "stats/players/", "stats/cards/",
            "stats/seats/", "stats/variants/", "exports/records.ndjson", "exports/results.csv", "tournaments/",
            "tournaments/{tournament}/", "tournaments/{tournament}/standings/", "schedules/", "schedules/{schedule}/",
            "schedules/{schedule}/standings/", "ratings/", "tournaments/{tournament}/games/1/record/",
            "tournaments/{tournament}/games/1/events/", "tournaments/{tournament}/games/1/state/?seat=1",
            "stats/head-to-head/?a=random&b=ada.data",
        )
    ),
    ("POST", "replay/", RECORDS[0], ALL),
    ("POST", "tables/{imported}/what-if/", {"deal": 1}, ALL),
    ("POST", "auth/login/", {"username": "ada", "password": "wrong"}, (400, 400, 400, 400)),
    ("POST", "auth/signup/", {"username": "eva", "password": "a long one"}, (403, 403, 403, 403)),
    ("GET", "me/", None, USERS),
    ("PATCH", "me/", {"visibility": "private"}, USERS),
    ("GET", "me/export/", None, USERS),
    ("DELETE", "me/?confirm=ada", None, (401, 400, 204, 400)),
    ("DELETE", "users/ada/?confirm=ada", None, (401, 403, 403, 204)),
    ("POST", "tables/{imported}/share/", None, OWNER_OR_STAFF),
    ("DELETE", "tables/{imported}/share/", None, (401, 403, 204, 204)),
    ("DELETE", "tournaments/{tournament}/", None, (401, 403, 403, 204)),
    ("DELETE", "experiments/{experiment}/", None, (401, 404, 204, 404)),
    ("GET", "auth/tokens/", None, USERS),
    ("POST", "auth/tokens/", None, USERS_MAKE),
    ("DELETE", "auth/tokens/{token}/", None, (401, 404, 204, 404)),
    ("POST", "imports/", RECORDS[0], USERS_MAKE),
    ("POST", "variants/", {"name": "Mine"}, USERS_MAKE),
    ("PATCH", "variants/ada.house/", {"name": "Ours"}, OWNER_OR_STAFF),
    ("DELETE", "variants/ada.house/", None, (401, 403, 204, 204)),
    ("PATCH", "variants/classic/", {"name": "Mine"}, (401, 403, 403, 403)),
    ("DELETE", "variants/classic/", None, (401, 403, 403, 403)),
    ("POST", "players/", {"name": "New"}, USERS_MAKE),
    ("PATCH", "players/ada.me/", {"name": "Other"}, OWNER_OR_STAFF),
    ("PATCH", "players/random/", {"name": "Mine"}, (401, 403, 403, 403)),
    ("GET", "players/ada.secret/", None, (404, 404, 200, 200)),
    ("PATCH", "players/ada.secret/", {"script": STANDS}, (401, 404, 200, 200)),
    ("GET", "players/ada.secret/versions/", None, (401, 404, 200, 200)),
    ("GET", "players/ada.data/versions/", None, OWNER_OR_STAFF),
    ("GET", "players/ada.secret/source/", None, (401, 404, 200, 200)),
    ("GET", "players/ada.data/source/", None, OWNER_OR_STAFF),
    ("GET", "players/ada.secret/faults/", None, (401, 404, 200, 403)),
    ("GET", "players/random/faults/", None, STAFF),
    ("POST", "tables/", {"seats": ["ada.secret", None, None]}, (401, 400, 201, 403)),
    ("POST", "tables/", {"seats": ["ada.secret@1", None, None]}, (401, 400, 201, 403)),
    ("POST", "tables/{open}/join/", {"player": "ada.secret"}, (401, 400, 200, 403)),
    ("GET", "tables/{imported}/odds/?at=4&model=ada.secret", None, (400, 400, 200, 403)),
    ("GET", "tables/{playing}/review/?model=ada.secret", None, (400, 400, 400, 403)),
    ("GET", "tables/{corrected}/revisions/", None, ALL),
    ("GET", "tables/{corrected}/record/?revision=1", None, ALL),
    ("POST", "tables/{corrected}/revisions/1/restore/", None, OWNER_OR_STAFF),
    ("POST", "players/ada.unused/merge/", {"into": "ada.bo"}, OWNER_OR_STAFF),
    ("DELETE", "players/ada.unused/", None, (401, 403, 204, 204)),
    ("DELETE", "players/random/", None, (401, 403, 403, 403)),
    ("POST", "tables/{imported}/what-if/", {"deal": 1, "bot": "ada.secret"}, (400, 400, 200, 403)),
    ("POST", "tables/{imported}/what-if/", {"deal": 1, "bot": "ada.data"}, ALL),
    *(
        ("POST", "experiments/", {**EXPERIMENT, **named}, (401, 400, 201, 403))
        for named in ({"a": "ada.secret"}, {"b": "ada.secret"}, {"field": ["ada.secret"]})
    ),
    ("POST", "experiments/", {"kind": "rules", "change": {}, "bots": SECRET, "games": 1}, (401, 400, 201, 403)),
    ("POST", "tournaments/", {**LEAGUE, "entrants": SECRET}, (401, 403, 403, 403)),
    ("POST", "schedules/", {**LEAGUE, "entrants": SECRET, "cron": "0 0 * * *"}, (401, 403, 403, 403)),
    ("PATCH", "schedules/{schedule}/", {"entrants": SECRET}, (401, 403, 403, 403)),
    ("POST", "tables/", {"seats": ["ada.data", None, None]}, USERS_MAKE),
    ("POST", "tables/", {"seats": ["ada.me", None, None]}, (401, 403, 201, 403)),
    ("POST", "tables/{open}/join/", {"player": "ada.me"}, (401, 403, 200, 403)),
    ("POST", "tables/{open}/join/", {"player": "random"}, (401, 403, 200, 403)),
    ("POST", "tables/{open}/cancel/", None, OWNER_OR_STAFF),
    ("POST", "tables/{playing}/leave/", {}, (401, 403, 200, 403)),
    ("POST", "tables/{playing}/return/", {"seat": 0}, (401, 403, 200, 403)),
    ("POST", "tables/{playing}/cancel/", None, (401, 403, 409, 200)),
    ("POST", "tables/{playing}/moves/", {"seat": 0, "move": "stand", "after": 3}, (401, 403, 200, 403)),
    ("GET", "tables/{playing}/state/?seat=0", None, SEATS_OWNER),
    ("GET", "tables/{playing}/events/?seat=0", None, SEATS_OWNER),
    ("GET", "tables/{playing}/state/?seat=1", None, (403, 403, 403, 403)),
    ("DELETE", "tables/{imported}/", None, (401, 403, 204, 204)),
    ("DELETE", "tables/{playing}/", None, (401, 403, 409, 409)),
    ("GET", "turns/", None, USERS),
    ("GET", "turns/?player=ada.me", None, (401, 403, 200, 403)),
    ("POST", "tournaments/", LEAGUE, STAFF_MAKE),
    ("POST", "tournaments/{tournament}/cancel/", None, (401, 403, 403, 409)),
    ("POST", "tournaments/{tournament}/rerun/", None, STAFF_MAKE),
    ("POST", "schedules/", {**LEAGUE, "cron": "0 0 * * *"}, STAFF_MAKE),
    ("PATCH", "schedules/{schedule}/", {"name": "Other"}, STAFF),
    ("DELETE", "schedules/{schedule}/", None, (401, 403, 403, 204)),
    ("POST", "schedules/{schedule}/pause/", None, STAFF),
    ("POST", "schedules/{schedule}/resume/", None, STAFF),
    ("POST", "schedules/{schedule}/run/", None, STAFF_MAKE),
    ("GET", "changes/", None, ALL),
    ("GET", "activity/", None, USERS),
    ("POST", "activity/{action}/undo/", None, (401, 404, 200, 200)),
    *(("GET", f"exports/{name}.{kind}", None, ALL) for name in DATASETS for kind in WRITERS),
    ("GET", "players/{secret}/", None, (404, 404, 200, 200)),
    ("GET", "webhooks/", None, STAFF),
    ("POST", "webhooks/", {"url": "http://127.0.0.1/"}, STAFF_MAKE),
    ("GET", "webhooks/{webhook}/", None, (401, 404, 404, 200)),
    ("PATCH", "webhooks/{webhook}/", {"paused": True}, (401, 404, 404, 200)),
    ("DELETE", "webhooks/{webhook}/", None, (401, 404, 404, 204)),
    ("GET", "webhooks/{webhook}/deliveries/", None, (401, 404, 404, 200)),
    ("POST", "webhooks/{webhook}/rotate/", None, (401, 404, 404, 200)),
    ("GET", "experiments/", None, USERS),
    ("POST", "experiments/", EXPERIMENT, USERS_MAKE),
    ("GET", "experiments/{experiment}/", None, (401, 404, 200, 404)),
    ("POST", "experiments/{experiment}/cancel/", None, (401, 404, 409, 404)),
]  # fmt: skip

PAGES = [
    *(
        ("GET", path, None, ALL)
        for path in (
            "/", "/tournaments/", "/tournaments/{tournament}/", "/history/", "/history/deals/", "/statistics/",
            "/players/ada.data/", "/variants/", "/rules/", "/variants/ada.house/",
            "/cards/plain.svg?name=Wolf", "/import/", "/import/scoresheet.csv", "/login/",
            "/tables/{playing}/", "/tables/{playing}/play/", "/tables/{open}/play/", "/tables/{imported}/?seat=1",
            "/healthz", "/schedules/{schedule}/", "/players/", "/reset/MQ/guess/",
            "/statistics/head-to-head/?a=random&b=ada.data",
        )
    ),
    ("GET", "/readyz", None, (503, 503, 503, 503)),
    ("GET", "/metrics", None, (404, 404, 404, 404)),
    ("GET", "/favicon.ico", None, (302, 302, 302, 302)),
    ("GET", "/signup/", None, (404, 404, 404, 404)),
    ("POST", "/logout/", {}, (302, 302, 302, 302)),
    ("POST", "/import/preview/state/", {}, (415, 415, 415, 415)),
    ("GET", "/tournaments/{tournament}/games/?number=1", None, (302, 302, 302, 302)),
    ("GET", "/tournaments/{tournament}/games/1/", None, (302, 302, 302, 302)),
    ("GET", "/tournaments/new/", None, (LOGIN, 403, 403, 200)),
    ("GET", "/schedules/new/", None, (LOGIN, 403, 403, 200)),
    ("POST", "/schedules/{schedule}/settings/", {}, (LOGIN, 403, 403, 200)),
    ("POST", "/schedules/{schedule}/remove/", {}, (LOGIN, 403, 403, 302)),
    ("POST", "/schedules/{schedule}/run/", {}, (LOGIN, 403, 403, 302)),
    ("POST", "/schedules/{schedule}/pause/", {}, (LOGIN, 403, 403, 302)),
    ("POST", "/schedules/{schedule}/resume/", {}, (LOGIN, 403, 403, 302)),
    ("POST", "/tournaments/{tournament}/cancel/", {}, (LOGIN, 403, 403, 302)),
    ("POST", "/tournaments/{tournament}/run-again/", {}, (LOGIN, 403, 403, 302)),
    ("GET", "/admin/tournaments/tournament/advice/", None, (LOGIN, LOGIN, LOGIN, 200)),
    ("GET", "/experiments/", None, LOGGED_IN),
    ("GET", "/experiments/{experiment}/", None, (LOGIN, 404, 200, 404)),
    ("GET", "/experiments/{experiment}/examples/1/a/", None, (LOGIN, 404, 200, 404)),
    ("POST", "/experiments/{experiment}/cancel/", {}, (LOGIN, 404, 302, 404)),
    ("GET", "/play/", None, LOGGED_IN),
    ("GET", "/account/", None, LOGGED_IN),
    ("GET", "/account/bots/new/", None, LOGGED_IN),
    ("GET", "/account/bots/upload/", None, LOGGED_IN),
    ("GET", "/account/bots/ada.secret/upload/", None, (LOGIN, 404, 200, 403)),
    ("GET", "/bots/view/", None, (200, 200, 200, 200)),
    *(("GET", f"/manual/{path}", None, ALL) for path in ("", "guides/club/", "searchindex.js")),
    ("GET", "/account/bots/ada.secret/", None, (LOGIN, 404, 200, 403)),
    ("POST", "/account/bots/ada.data/", {"private": "on"}, (LOGIN, 403, 302, 403)),
    ("GET", "/account/bots/random/", None, (LOGIN, 403, 403, 200)),
    ("POST", "/account/bots/random/", {"private": "on"}, (LOGIN, 403, 403, 200)),
    ("GET", "/players/ada.secret/", None, (404, 404, 200, 200)),
    ("GET", "/import/scoresheet.xlsx", None, ALL),
    ("GET", "/tables/{corrected}/revisions/1/", None, ALL),
    ("GET", "/tables/{corrected}/?revision=1", None, ALL),
    ("POST", "/tables/{corrected}/revisions/1/restore/", {}, (LOGIN, 403, 302, 302)),
    ("POST", "/players/ada.unused/merge/", {"into": "ada.bo"}, (LOGIN, 403, 302, 302)),
    ("POST", "/players/ada.unused/rename/", {"name": "Other"}, (LOGIN, 403, 302, 302)),
    ("POST", "/players/ada.unused/remove/", {}, (LOGIN, 403, 302, 302)),
    ("GET", "/account/password/", None, LOGGED_IN),
    ("GET", "/account/games/", None, LOGGED_IN),
    ("GET", "/account/mail/", None, LOGGED_IN),
    ("GET", "/account/time-zone/", None, LOGGED_IN),
    ("POST", "/tournaments/demo/remove/", {}, (LOGIN, 403, 403, 302)),
    ("POST", "/account/publish/", {"visibility": "private"}, (LOGIN, 302, 302, 302)),
    ("GET", "/account/delete/?username=ada", None, (LOGIN, 403, 200, 200)),
    ("POST", "/account/delete/?username=ada", {"confirm": "ada"}, (LOGIN, 403, 302, 302)),
    ("GET", "/reset/", None, (404, 404, 404, 404)),
    ("POST", "/tables/{imported}/share/", {}, (LOGIN, 403, 302, 302)),
    ("POST", "/variants/ada.house/rename/", {"name": "Other"}, (LOGIN, 403, 302, 302)),
    ("POST", "/variants/ada.house/remove/", {}, (LOGIN, 403, 302, 302)),
    ("POST", "/tournaments/{tournament}/remove/", {}, (LOGIN, 403, 403, 302)),
    ("POST", "/experiments/{experiment}/remove/", {}, (LOGIN, 302, 302, 302)),
    ("GET", "/variants/new/", None, LOGGED_IN),
    ("GET", "/variants/design/", None, LOGGED_IN),
    ("GET", "/language/sv/", None, (302, 302, 302, 302)),
    ("POST", "/account/reset-link/", {"username": "ada"}, (LOGIN, 403, 403, 200)),
    ("POST", "/tables/{playing}/leave/", {}, (LOGIN, 403, 302, 403)),
    ("POST", "/import/", {"text": "[]"}, (302, 302, 302, 302)),
    ("GET", "/import/{job}/", None, (LOGIN, 302, 200, 302)),
    ("GET", "/tables/{imported}/correct/", None, (LOGIN, 403, 200, 200)),
    ("GET", "/tables/{playing}/correct/", None, (LOGIN, 403, 409, 409)),
    ("GET", "/account/activity/", None, LOGGED_IN),
    ("POST", "/activity/{action}/undo/", {}, (LOGIN, 404, 302, 302)),
    ("POST", "/account/tokens/{token}/revoke/", {}, (LOGIN, 302, 302, 302)),
    ("GET", "/tables/{playing}/?seat=0", None, SEATS_OWNER),
    ("GET", "/tables/{playing}/play/?seat=0", None, SEATS_OWNER),
    ("POST", "/tables/{open}/join/", {"name": "Guest"}, (LOGIN, 302, 302, 302)),
    ("POST", "/tables/{open}/cancel/", {}, (LOGIN, 403, 302, 302)),
    ("POST", "/tables/{playing}/cancel/", {}, (LOGIN, 403, 409, 302)),
    ("POST", "/tables/{imported}/remove/", {}, (LOGIN, 403, 302, 302)),
    ("GET", "/admin/games/webhook/add/", None, (LOGIN, LOGIN, LOGIN, 200)),
    ("GET", "/admin/games/table/", None, (LOGIN, LOGIN, LOGIN, 200)),
    ("GET", "/admin/tournaments/tournament/add/", None, (LOGIN, LOGIN, LOGIN, 200)),
]  # fmt: skip


# The roles here are a visitor, a stranger, a member, an organiser and staff.
ANYBODY = (200, 200, 200, 200, 200)
MEMBERS = (401, 403, 200, 200, 200)
ORGANISERS = (401, 403, 403, 200, 200)
ORGANISERS_MAKE = (401, 403, 403, 201, 201)
ORGANISERS_REMOVE = (401, 403, 403, 204, 204)
THE_ENTRANT = (403, 403, 200, 403, 403)
ORGANISERS_SEE = (LOGIN, 403, 403, 200, 200)
ORGANISERS_DO = (LOGIN, 403, 403, 302, 302)
PEOPLE = [f"club.visby.{name}" for name in ("ada", "bo", "cia")]

CLUB_ROUTES = [
    ("GET", "activity/?club=visby", None, ORGANISERS),
    ("GET", "webhooks/?club=visby", None, ORGANISERS),
    ("POST", "webhooks/", {"club": "visby", "url": "https://club.example/"}, ORGANISERS_MAKE),
    *(
        (method, f"webhooks/{{webhook}}/{path}", None, (401, 404, 404, status, status))
        for method, path, status in (
            ("GET", "", 200), ("PATCH", "", 200), ("DELETE", "", 204), ("POST", "rotate/", 200), ("POST", "test/", 201),
            ("POST", "resend/", 200), ("GET", "deliveries/", 200), ("POST", "deliveries/{delivery}/resend/", 200),
        )
    ),
    ("GET", "clubs/visby/members/ada/", None, MEMBERS),
    *(
        ("GET", path, None, ANYBODY)
        for path in (
            "rounds/{round}/", "clubs/", "clubs/visby/", "clubs/visby/ratings/", "seasons/",
            "seasons/{bots}/", "seasons/{bots}/standings/",
            "seasons/{bots}/entries/", "seasons/{bots}/rounds/", "seasons/{bots}/rounds/{round}/",
            "seasons/{people}/rounds/{day}/", "seasons/{people}/rounds/{day}/scoresheets.csv",
            "seasons/{people}/rounds/{day}/scoresheets.xlsx", "scorecards/{scorecard}/", "tournaments/{sealed}/",
            "tournaments/{sealed}/standings/",
        )
    ),
    ("POST", "clubs/", {"name": "Other"}, (401, 201, 201, 201, 201)),
    ("PATCH", "clubs/visby/", {"name": "Other"}, ORGANISERS),
    ("DELETE", "clubs/empty/", None, ORGANISERS_REMOVE),
    ("DELETE", "clubs/visby/?confirm=visby", None, ORGANISERS_REMOVE),
    ("PATCH", "clubs/visby/", {"visibility": "private"}, ORGANISERS),
    ("GET", "clubs/visby/export/", None, ORGANISERS),
    ("POST", "seasons/{people}/share/", None, ORGANISERS),
    ("DELETE", "seasons/{people}/share/", None, ORGANISERS_REMOVE),
    ("POST", "tables/{imported}/share/", None, ORGANISERS),
    ("POST", "clubs/visby/invite/", None, ORGANISERS),
    ("POST", "clubs/visby/join/", {"invite": "guess"}, (401, 403, 403, 403, 403)),
    ("POST", "clubs/visby/move-in/", {"imported": True}, ORGANISERS),
    ("POST", "clubs/visby/move-in/", {"players": ["cia.me"]}, (401, 403, 403, 403, 403)),
    ("GET", "clubs/visby/members/", None, MEMBERS),
    ("PATCH", "clubs/visby/members/cia/", {"role": "organiser"}, ORGANISERS),
    ("DELETE", "clubs/visby/members/cia/", None, (401, 403, 204, 204, 204)),
    ("DELETE", "clubs/visby/members/dag/", None, ORGANISERS_REMOVE),
    ("POST", "clubs/visby/accounts/", {"people": [{"name": "Eva"}]}, (401, 403, 403, 403, 201)),
    ("POST", "clubs/visby/members/{made}/reset-link/", None, ORGANISERS),
    ("POST", "clubs/visby/members/cia/reset-link/", None, (401, 403, 403, 403, 403)),
    ("POST", "imports/?club=visby", RECORDS[0], ORGANISERS_MAKE),
    ("POST", "players/", {"name": "New", "club": "visby"}, ORGANISERS_MAKE),
    ("PATCH", "players/club.visby.cia/", {"name": "Other"}, ORGANISERS),
    ("DELETE", "tables/{imported}/", None, ORGANISERS_REMOVE),
    ("GET", "players/cia.bot/versions/", None, (401, 404, 200, 404, 200)),
    ("GET", "players/cia.bot/faults/", None, (401, 404, 200, 404, 403)),
    ("POST", "tables/", {"seats": [None] * 3, "club": "visby"}, ORGANISERS_MAKE),
    ("POST", "tables/", {"seats": PEOPLE}, (401, 403, 403, 201, 403)),
    ("GET", "turns/?player=club.visby.cia", None, (401, 403, 200, 200, 403)),
    ("POST", "seasons/", {"club": "visby", "name": "Other", "kind": "bots"}, ORGANISERS_MAKE),
    ("PATCH", "seasons/{bots}/", {"open_games": True}, ORGANISERS),
    ("DELETE", "seasons/{people}/", None, ORGANISERS_REMOVE),
    ("POST", "seasons/{bots}/end/", None, ORGANISERS),
    ("POST", "seasons/{bots}/entries/", {"player": "cia.bot"}, (401, 400, 200, 400, 403)),
    ("POST", "seasons/{bots}/entries/", {"player": "bo.bot"}, (401, 403, 400, 400, 403)),
    ("DELETE", "seasons/{bots}/entries/cia.bot/", None, (401, 403, 204, 204, 204)),
    ("DELETE", "seasons/{bots}/entries/dag.bot/", None, ORGANISERS_REMOVE),
    *(
        ("GET", f"seasons/{{bots}}/{path}/", None, ORGANISERS)
        for path in ("hand-ins", "similarity", "entries/export", "entries/cia.bot/source", "entries/cia.bot/faults")
    ),
    ("GET", "seasons/{bots}/extensions/", None, (401, 200, 200, 200, 200)),
    ("POST", "seasons/{bots}/extensions/", {"member": "cia", "until": "2999-01-02T12:00"}, ORGANISERS_MAKE),
    ("DELETE", "seasons/{bots}/extensions/cia/", None, ORGANISERS_REMOVE),
    ("POST", "experiments/", {"kind": "bots", "a": "cia.bot", "b": "dag.bot"}, (401, 400, 400, 201, 403)),
    ("POST", "seasons/{bots}/rounds/", None, ORGANISERS_MAKE),
    ("POST", "seasons/{bots}/rounds/{round}/cancel/", None, ORGANISERS),
    ("POST", "seasons/{people}/rounds/", {"players": PEOPLE}, ORGANISERS_MAKE),
    ("POST", "seasons/{people}/rounds/{day}/tables/", {"sitting": 1}, (401, 403, 403, 200, 403)),
    ("POST", "seasons/{people}/rounds/{day}/scorecards/", {"sitting": 1}, (401, 403, 403, 200, 200)),
    ("POST", "seasons/{championship}/final/", {}, (401, 403, 403, 409, 409)),
    ("POST", "scorecards/", {"players": PEOPLE}, (401, 403, 403, 201, 201)),
    ("POST", "scorecards/{scorecard}/deals/", {"number": 1, "out": PEOPLE[:1]}, (403, 403, 403, 200, 200)),
    ("DELETE", "scorecards/{scorecard}/deals/1/", None, (403, 403, 403, 200, 200)),
    ("DELETE", "seasons/{people}/rounds/{day}/", None, ORGANISERS_REMOVE),
    ("GET", "tournaments/{sealed}/games/{game}/record/", None, (403, 403, 403, 403, 403)),
    ("GET", "tournaments/{sealed}/games/{game}/events/", None, THE_ENTRANT),
    ("GET", "tournaments/{sealed}/games/{game}/state/", None, THE_ENTRANT),
    ("POST", "tournaments/{sealed}/rerun/", None, (401, 403, 403, 403, 403)),
]  # fmt: skip

CLUB_PAGES = [
    ("GET", "/clubs/visby/activity/", None, ORGANISERS_SEE),
    *(("GET", f"/clubs/visby/webhooks/{path}", None, ORGANISERS_SEE) for path in ("", "{webhook}/")),
    *(
        ("POST", f"/clubs/visby/webhooks/{{webhook}}/{path}/", {}, ORGANISERS_DO)
        for path in ("pause", "resume", "rotate", "test", "resend", "deliveries/{delivery}/resend", "remove")
    ),
    ("GET", "/clubs/empty/webhooks/{webhook}/", None, (LOGIN, 403, 403, 404, 404)),
    *(
        ("GET", path, None, ANYBODY)
        for path in (
            "/clubs/", "/clubs/visby/", "/clubs/visby/roster/", "/seasons/{bots}/", "/seasons/{people}/",
            "/seasons/{bots}/rounds/{round}/", "/seasons/{people}/rounds/{day}/", "/tournaments/{sealed}/",
            "/seasons/{people}/rounds/{day}/scoresheets/", "/players/club.visby.cia/", "/clubs/visby/ratings/",
            "/seasons/{people}/projector/", "/scorecards/{scorecard}/",
        )
    ),
    ("POST", "/clubs/", {"name": "Other"}, (LOGIN, 302, 302, 302, 302)),
    ("GET", "/clubs/visby/join/?invite={invite}", None, (200, 200, 302, 302, 200)),
    ("POST", "/clubs/visby/join/?invite={invite}", {}, (LOGIN, 302, 302, 302, 302)),
    ("POST", "/clubs/visby/join/?invite=guess", {}, (403, 403, 403, 403, 403)),
    ("GET", "/clubs/visby/members/", None, (LOGIN, 403, 200, 200, 200)),
    ("POST", "/clubs/visby/settings/", {"name": "Other", "timezone": "UTC"}, ORGANISERS_DO),
    ("POST", "/clubs/visby/publish/", {"visibility": "private"}, ORGANISERS_DO),
    ("POST", "/clubs/visby/close/", {"confirm": "visby"}, ORGANISERS_DO),
    ("POST", "/seasons/{people}/share/", {}, ORGANISERS_DO),
    ("GET", "/clubs/visby/members/cia/", None, ORGANISERS_SEE),
    ("POST", "/clubs/visby/members/cia/", {"role": "organiser"}, ORGANISERS_DO),
    ("POST", "/clubs/visby/members/cia/remove/", {}, (LOGIN, 403, 302, 302, 302)),
    ("POST", "/clubs/visby/members/dag/remove/", {}, ORGANISERS_DO),
    ("GET", "/clubs/visby/accounts/", None, ORGANISERS_SEE),
    ("POST", "/clubs/visby/accounts/", {"text": "Eva", "confirm": "yes"}, (LOGIN, 403, 403, 403, 302)),
    ("GET", "/clubs/visby/slips/", None, ORGANISERS_SEE),
    ("POST", "/clubs/visby/slips/", {}, ORGANISERS_DO),
    ("POST", "/clubs/visby/members/{made}/reset-link/", {}, ORGANISERS_DO),
    ("GET", "/welcome/MQ/guess/", None, ANYBODY),
    ("POST", "/clubs/visby/invite/", {}, ORGANISERS_DO),
    ("POST", "/clubs/empty/close/", {}, ORGANISERS_DO),
    ("POST", "/clubs/visby/roster/", {"name": "New"}, ORGANISERS_DO),
    ("GET", "/clubs/visby/move-in/", None, ORGANISERS_SEE),
    ("POST", "/clubs/visby/move-in/", {"imported": "on", "confirm": "yes"}, ORGANISERS_DO),
    ("GET", "/clubs/visby/seasons/new/bots/", None, ORGANISERS_SEE),
    ("POST", "/clubs/visby/seasons/new/people/", {"name": "Other", "timezone": "UTC"}, ORGANISERS_DO),
    ("GET", "/seasons/{bots}/settings/", None, ORGANISERS_SEE),
    ("POST", "/seasons/{people}/settings/", {"name": "Other", "timezone": "UTC"}, ORGANISERS_DO),
    ("POST", "/seasons/{bots}/end/", {}, ORGANISERS_DO),
    ("POST", "/seasons/{people}/remove/", {}, ORGANISERS_DO),
    ("POST", "/seasons/{bots}/enter/", {"player": "cia.bot"}, (LOGIN, 403, 302, 302, 403)),
    ("POST", "/seasons/{bots}/withdraw/cia.bot/", {}, (LOGIN, 403, 302, 302, 302)),
    ("POST", "/seasons/{bots}/withdraw/dag.bot/", {}, ORGANISERS_DO),
    *(
        ("GET", f"/seasons/{{bots}}/{path}", None, ORGANISERS_SEE)
        for path in ("entries/", "entries/cia.bot/", "similarity/", "similarity/pair/?a=cia.bot&b=dag.bot")
    ),
    ("POST", "/seasons/{bots}/more-time/", {"member": "cia", "until": "2999-01-02T12:00"}, ORGANISERS_DO),
    ("POST", "/seasons/{bots}/compare/", {"a": "cia.bot", "b": "dag.bot"}, ORGANISERS_DO),
    ("POST", "/seasons/{bots}/start/", {}, ORGANISERS_DO),
    ("POST", "/seasons/{bots}/rounds/{round}/cancel/", {}, ORGANISERS_DO),
    ("GET", "/seasons/{people}/plan/", None, ORGANISERS_SEE),
    ("POST", "/seasons/{people}/rounds/{day}/sittings/1/tables/", {}, ORGANISERS_DO),
    ("POST", "/seasons/{people}/rounds/{day}/sittings/1/scorecards/", {}, ORGANISERS_DO),
    ("GET", "/seasons/{people}/rounds/{day}/sittings/1/scorecards/", None, ORGANISERS_SEE),
    ("GET", "/seasons/{people}/rounds/{day}/sittings/1/results/1/", None, ORGANISERS_SEE),
    ("POST", "/seasons/{people}/rounds/{day}/discard/", {"played": 0}, ORGANISERS_DO),
    ("GET", "/seasons/{championship}/final/", None, ORGANISERS_SEE),
    ("GET", "/scorecards/?club=visby", None, ORGANISERS_SEE),
    ("GET", "/scorecards/offline.js", None, (200,) * 5),
    ("GET", "/tournaments/{sealed}/games/{game}/", None, THE_ENTRANT),
]  # fmt: skip


@pytest.fixture
def things(ada, staff):
    """The id of one of everything. Ada owns all that can be owned."""
    ada.create("players/", {"name": "Me"})
    ada.create("players/", {"name": "Data", "policy": {"swap": []}, "private": False})
    ada.create("players/", {"name": "Secret", "script": STANDS})
    ada.create("variants/", {"name": "House"})
    ada.create("players/", {"name": "Unused"})
    ada.upload(random_record(2, id="mended"))
    return {
        "corrected": ada.upload(random_record(3, id="mended"), replace="true")["results"][0]["table"],
        "secret": ada.get("players/ada.secret/")["id"],
        "webhook": staff.create("webhooks/", {"url": "http://127.0.0.1/", "paused": True})["id"],
        "token": ada.create("auth/tokens/")["id"],
        "imported": ada.upload(random_record(1))["results"][0]["table"],
        "open": ada.create("tables/", {"seats": [None] * 3})["id"],
        "playing": ada.create("tables/", {"seats": ["ada.me", "ada.data", "random"]})["id"],
        "experiment": ada.create("experiments/", {**EXPERIMENT, "seed": "seed"})["id"],
        "tournament": run(["random"] * 3, games=3).pk,
        "schedule": staff.create("schedules/", {**LEAGUE, "cron": "0 0 * * *"})["id"],
        "action": ada.all("activity/")[0]["id"],
        "job": ada.browser().post("/import/", {"text": "[]"}).url.split("/")[-2],
    }


@pytest.fixture
def club(anybody, bo, ada, staff):
    """The roles, and the ids of a club's things. Ada organises it, and Cia is a member with an entry."""
    found(ada)
    found(ada, name="Empty")
    bots, people = new_season(ada, "bots", games=3, house_bots=["random"]), new_season(ada, "people")
    ada.patch(bots, {"entries_close_at": "2999-01-01T12:00"})
    cia, _ = (entrant(name, ada, bots, **swapping(3)) for name in ("cia", "dag"))
    cia.create("players/", {"name": "Me"})
    bo.create("players/", {"name": "Bot", **swapping(3)})
    imported = ada.upload(random_record(1), club="visby")["results"][0]["table"]
    ada.patch("clubs/visby/members/cia/", {"player": "club.visby.cia"})
    started = ada.create(f"{bots}rounds/")
    play_all()
    webhook = ada.create("webhooks/", {"club": "visby", "url": "https://club.example/"})["id"]
    return (anybody, bo, cia, ada, staff), {
        "webhook": webhook,
        "delivery": ada.create(f"webhooks/{webhook}/test/")["id"],
        "bots": ada.get(bots)["id"],
        "people": ada.get(people)["id"],
        "sealed": started["tournament"],
        "round": started["id"],
        "game": cia.get(f"rounds/{started['id']}/")["own_games"][0]["game"],
        "championship": ada.get(new_season(ada, "championship"))["id"],
        "scorecard": ada.create("scorecards/", {"players": PEOPLE})["id"],
        "day": ada.create(f"{people}rounds/", {"players": PEOPLE})["id"],
        "imported": imported,
        "invite": ada.get("clubs/visby/")["invite"],
        "made": staff.create("clubs/visby/accounts/", {"people": [{"name": "Made Up"}]})["results"][0]["username"],
    }


def statuses(ask, roles):
    """Each role asks of the same things, since what one changes is rolled back."""
    replies = []
    for role in roles:
        with transaction.atomic():
            reply = ask(role)
            replies.append(LOGIN if "login/?next=" in reply.get("Location", "") else reply.status_code)
            transaction.set_rollback(True)
    return tuple(replies)


def call(api, method, path, body):
    return api.send(method, path, body)


def visit(api, method, path, form):
    browser = api.browser()
    return browser.get(path) if method == "GET" else browser.post(path, form)


def rows_that_differ(table, send, roles, things):
    def ask(method, path, body):
        return statuses(lambda api: send(api, method, path.format(**things), body), roles)

    return [(*row[:2], got) for *row, expected in table if (got := ask(*row)) != expected]


def test_the_routes_and_pages(anybody, bo, ada, staff, things):
    assert rows_that_differ(ROUTES, call, (anybody, bo, ada, staff), things) == []
    assert rows_that_differ(PAGES, visit, (anybody, bo, ada, staff), things) == []


def test_the_routes_and_pages_of_a_club(club):
    assert rows_that_differ(CLUB_ROUTES, call, *club) == []
    assert rows_that_differ(CLUB_PAGES, visit, *club) == []


def test_no_route_or_page_is_missing_from_the_table(anybody):
    def address(path):
        return re.sub(r"\{\w+\}", "1", path.partition("?")[0])

    def views(patterns):
        for pattern in patterns:
            if not isinstance(pattern, URLResolver):
                yield pattern.callback
            elif pattern.app_name != "admin":
                yield from views(pattern.url_patterns)

    routes = {(method, resolve(API + address(path)).func) for method, path, *_ in ROUTES + CLUB_ROUTES}
    pages = {resolve(address(path)).func for _, path, *_ in PAGES + CLUB_PAGES}
    documented = anybody.get("schema/", format="json")["paths"]
    assert [
        (method, path) for path, item in documented.items() for method in item
        if (method.upper(), resolve(address(path)).func) not in routes
    ] == []  # fmt: skip
    assert set(views(get_resolver().url_patterns)) - pages - {view for _, view in routes} == {resolve("/api/x").func}

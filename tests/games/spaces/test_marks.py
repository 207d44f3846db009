"""Every kind of space is filled with marked names. No reply may show a role a mark that is not theirs to see."""

import json
import re
from collections import defaultdict
from itertools import product
from pathlib import Path

import pytest
from django.core.management import call_command
from django.db import transaction
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from tests.support.api import Api
from tests.support.bots import STANDS
from tests.support.clubs import found, swapping
from tests.support.spaces import game_of, play_out, text_of
from tests.support.tournaments import play_all

ROLES = ("visitor", "keyholder", "removed", "guest", "member", "owner", "staff")
INSIDE_THE_CLUB = {"member", "owner"}
# Who may see each mark, beside staff.
READERS = {
    # A user who has published nothing, with a game that is shared by link, and one with a guest.
    "zqowner": {"owner", "member", "guest", "keyholder"},
    "zqperson": {"owner"},
    "zqtitle": {"owner"},
    "zqalias": {"owner"},
    "zqunseen": {"owner"},
    "zqmistake": {"owner"},
    "zqscript": {"owner"},
    "zqsource": {"owner"},
    "zqremote": {"owner"},
    "zqrule": {"owner"},
    "zqwaiting": {"owner"},
    "zqshared": {"owner", "keyholder"},
    "zqhost": {"owner", "guest"},
    "zqguest": {"owner", "guest"},
    # A private club, with one season's table shared by link.
    "zqclub": {*INSIDE_THE_CLUB, "keyholder"},
    "zqranked": {*INSIDE_THE_CLUB, "keyholder"},
    "zqevenings": {*INSIDE_THE_CLUB, "keyholder"},
    "zqname": INSIDE_THE_CLUB,
    "zqnight": INSIDE_THE_CLUB,
    "zqplanned": INSIDE_THE_CLUB,
    "zqterm": INSIDE_THE_CLUB,
    "zqsyllabus": INSIDE_THE_CLUB,
    "zqmember": INSIDE_THE_CLUB,
    "zqentry": INSIDE_THE_CLUB,
    # Real names and student numbers: the member's own, and those of a classmate whose account the club made.
    "zqreal": INSIDE_THE_CLUB,
    "zqnumber": INSIDE_THE_CLUB,
    "zqclassmate": {"owner"},
    "zqreference": {"owner"},
    # What is removed is named only in the organisers' log. A file that is not saved is its sender's.
    "zqgone": {"owner"},
    "zqdraft": {"owner"},
    # The address of a club's webhook, which is the organisers' even in a public club.
    "zqhook": {"owner"},
    "zqopenhook": set(),
    # A public user's private bot, and a public club's members.
    "zqwithheld": set(),
    "zqlinked": set(),
    # The operator's imports, and what staff run with a private bot.
    "zqlocal": set(),
    "zqtrial": set(),
    "zqregular": set(),
    "zqstaffbot": set(),
    # What is published.
    "zqarchive": set(ROLES),
    "zqopenuser": set(ROLES),
    "zqopenclub": set(ROLES),
    "zqopenbot": set(ROLES),
}
MARK = re.compile("|".join(READERS))
# These take filters.
LISTS = re.compile(
    r"/(api/v1/(tables|deals|swaps|eliminations|stats/\w+|exports/(records|\w+\.csv).*)|history/\w*|statistics)/?"
)
PAIRS = [
    {"a": "random", "b": other}
    for other in ("zqowner.zqhost", "zqowner.zqscript", "zqopenuser.zqwithheld", "club.zqclub.zqranked", "Zqperso")
]


def imported(api, record, **query):
    return api.upload(record, **query)["results"][0]["table"]


def fill_a_private_space(owner, guest):
    mistaken = imported(owner, game_of("Zqperson", id="one", title="Zqtitle", notes="Zqmistake"))
    imported(owner, game_of("Zqperson", id="one", title="Zqtitle"), replace="true")
    owner.patch("players/zqowner.zqperson/", {"aliases": ["Zqalias"]})
    unseen = imported(owner, {"players": ["Zqunseen", "Bo"], "deals": [{"out": ["Bo"]}]})
    shared = imported(owner, game_of("Zqshared", seed=2, id="two", notes="Zqmistake"))
    imported(owner, game_of("Zqshared", seed=2, id="two"), replace="true")
    owner.create("variants/", {"name": "Zqrule", "rules": {"pig_undoes": "chain"}})
    owner.create("players/", {"name": "Zqscript", "files": {"bot.py": f"# Zqsource\n{STANDS}", "Zqsource": "Zqsource"}})
    owner.create("players/", {"name": "Zqremote", "kind": "remote"})
    for name in ("Zqhost", "Zqwaiting"):
        owner.create("players/", {"name": name})
    guest.create("players/", {"name": "Zqguest"})
    practice = owner.create("tables/", {"seats": ["zqowner.zqscript", "random", "random"], "variant": "zqowner.zqrule"})
    waiting = owner.create("tables/", {"seats": ["zqowner.zqwaiting", None, None], "kept": True})
    hosted = owner.create("tables/", {"seats": ["zqowner.zqhost", None, "random"], "kept": True})
    guest.post(f"tables/{hosted['id']}/join/", {"player": "guest.zqguest", "invite": hosted["invite"]})
    play_out(hosted["id"], owner, guest)
    experiment = owner.create("experiments/", {"kind": "bots", "a": "zqowner.zqscript", "b": "random", "games": 12})
    return {
        "tables": [mistaken, shared, unseen, practice["id"], waiting["id"], hosted["id"]],
        "players": ["zqowner.zqperson", "zqowner.zqscript", "guest.zqguest"],
        "variants": ["zqowner.zqrule"],
        "experiments": [experiment["id"]],
        "keys": [owner.post(f"tables/{shared}/share/")["key"]],
    }


def fill_a_private_club(owner, member, removed, staff):
    club = found(owner, member, removed, name="Zqclub")
    owner.patch(club, {"name": "Zqname"})
    owner.patch(f"{club}members/zqmember/", {"full_name": "Zqreal", "reference": "Zqnumber"})
    made = staff.create(f"{club}accounts/", {"people": [{"name": "Zqclassmate", "reference": "Zqreference"}]})
    owner.create("variants/", {"name": "Zqsyllabus", "based_on": "no-reentry"})
    settings = {"club": "zqclub", "games": 3, "house_bots": ["random", "counter"], "variant": "zqowner.zqsyllabus"}
    term = owner.create("seasons/", {"name": "Zqterm", "kind": "bots", "open_games": True, **settings})["id"]
    member.create("players/", {"name": "Zqentry", **swapping(3)})
    member.create(f"seasons/{term}/entries/", {"player": "zqmember.zqentry"})
    round_ = owner.create(f"seasons/{term}/rounds/")
    play_all()
    owner.post(f"seasons/{term}/end/")
    evenings = owner.create("seasons/", {"club": "zqclub", "name": "Zqevenings", "kind": "people"})["id"]
    table = imported(owner, game_of("Zqranked", title="Zqnight", played_at="2026-03-06"), club="zqclub")
    owner.patch(f"{club}members/zqmember/", {"player": "club.zqclub.zqranked"})
    people = [owner.create("players/", {"name": f"Zqplanned {each}", "club": "zqclub"})["slug"] for each in "abc"]
    evening = owner.create(f"seasons/{evenings}/rounds/", {"players": people})["id"]
    scored = owner.create("scorecards/", {"players": people})["id"]
    owner.delete(f"{club}members/removed/")
    gone = imported(owner, game_of("Zqgone", seed=3, title="Zqgone"), club="zqclub")
    owner.delete(f"tables/{gone}/")
    owner.delete("players/club.zqclub.zqgone/")
    job = owner.browser().post("/import/", {"text": json.dumps(game_of("Zqdraft")), "club": "zqclub"}, follow=True)
    webhook = owner.create("webhooks/", {"club": "zqclub", "url": "https://zqhook.example/"})["id"]
    return {
        "webhooks": [webhook],
        "deliveries": [owner.create(f"webhooks/{webhook}/test/")["id"]],
        "tables": [table, gone],
        "scorecards": [scored],
        "activity": [row["id"] for row in owner.all("activity/", club="zqclub")[:2]],
        "import": [job.context["job"].key],
        "players": ["club.zqclub.zqranked", "zqmember.zqentry"],
        "variants": ["zqowner.zqsyllabus"],
        "clubs": ["zqclub"],
        "seasons": [term, evenings],
        "rounds": [round_["id"], evening],
        "tournaments": [round_["tournament"]],
        "members": ["zqmember", made["results"][0]["username"]],
        "keys": [owner.post(f"seasons/{evenings}/share/")["key"]],
    }


def fill_public_spaces():
    user = Api("zqopenuser")
    user.patch("me/", {"visibility": "public"})
    user.create("players/", {"name": "Zqopenbot", **swapping(2), "private": False})
    user.create("players/", {"name": "Zqwithheld", **swapping(4)})
    user.create("tables/", {"seats": ["zqopenuser.zqopenbot", "random", "random"]})
    withheld = user.create("tables/", {"seats": ["zqopenuser.zqwithheld", "random", "random"]})["id"]
    club = found(user, Api("zqlinked"), name="Zqopenclub")
    user.patch(club, {"visibility": "public"})
    imported(user, game_of("Eva", played_at="2026-03-06"), club="zqopenclub")
    user.patch(f"{club}members/zqlinked/", {"player": "club.zqopenclub.eva"})
    season = user.create("seasons/", {"club": "zqopenclub", "name": "Open", "kind": "people"})["id"]
    return {
        "webhooks": [user.create("webhooks/", {"club": "zqopenclub", "url": "https://zqopenhook.example/"})["id"]],
        "tables": [withheld],
        "players": ["zqopenuser.zqwithheld", "club.zqopenclub.eva"],
        "clubs": ["zqopenclub"],
        "seasons": [season],
        "rounds": ["2026-03-06"],
    }


def fill_the_operators(staff, folder):
    for name, flags in (("Zqlocal", []), ("Zqarchive", ["--public"])):
        Path(folder, name).write_text(json.dumps(game_of(name)))
        call_command("import_games", *flags, str(folder / name))
    staff.create("players/", {"name": "Zqstaffbot", **swapping(5)})
    league = {"entrants": ["boss.zqstaffbot", "random", "random"], "games": 3}
    trial = staff.create("tournaments/", {"name": "Zqtrial", **league})["id"]
    nightly = staff.create("schedules/", {"name": "Zqregular", "cron": "0 0 * * *", **league})["id"]
    staff.create(f"schedules/{nightly}/run/")
    play_all()
    return {
        "tables": [staff.all("tables/", owner="local")[0]["id"], staff.all("tables/", tournament=trial)[0]["id"]],
        "players": ["local.zqlocal"],
        "tournaments": [trial],
        "schedules": [nightly],
    }


@pytest.fixture
def filled_site(anybody, staff, tmp_path):
    """By role, who asks. And by the word that comes before them in an address, the things that they ask for."""
    owner, member, guest, removed = map(Api, ("zqowner", "zqmember", "guest", "removed"))
    things = defaultdict(list)
    for filled in (
        fill_a_private_space(owner, guest),
        fill_a_private_club(owner, member, removed, staff),
        fill_public_spaces(),
        fill_the_operators(staff, tmp_path),
    ):
        for noun, found_there in filled.items():
            things[noun] += found_there
    things |= dict.fromkeys(["bots", "entries", "withdraw"], things["players"])
    things |= dict.fromkeys(["users", "extensions"], things["members"])
    things |= {
        "history": ["tables", "deals", "swaps", "exits"],
        "new": ["bots"],
        "language": ["sv"],
        "preview": ["state"],
    }
    return dict(zip(ROLES, (anybody, anybody, removed, guest, member, owner, staff), strict=True)), things


def templates(patterns, before="/"):
    """Of every address. The admin is left out, since only staff get in."""
    for pattern in patterns:
        (own, _names), *_ = normalize(pattern.pattern.regex.pattern)
        if not isinstance(pattern, URLResolver):
            yield before + own, pattern.callback
        elif pattern.app_name != "admin":
            yield from templates(pattern.url_patterns, before + own)


def requests_for(things):
    """Each method of each address, with each of the things in it, and the lists with each filter."""
    for template, view in templates(get_resolver().url_patterns):
        blanks = re.findall(r"(?:(\w+)/)?[\w.]*%\((\w+)\)s", template)
        kind = getattr(view, "cls", None)
        methods = getattr(view, "actions", None) or [
            each for each in ("get", "post", "patch", "delete") if hasattr(kind, each)
        ]
        for values in product(*(things.get(noun, ["1"]) for noun, _ in blanks)):
            path = template % {name: value for (_, name), value in zip(blanks, values, strict=True)}
            yield from ((method.upper(), path, {}) for method in methods or ["get", "post"] if method != "head")
            if LISTS.fullmatch(path):
                yield from (
                    ("GET", path, {name: each}) for name, values in filters_for(things).items() for each in values
                )
    for path, query in (
        *(("/api/v1/players/", {name: "zq"}) for name in ("search", "name")),
        *((f"/api/v1/{name}/", {"owner": "zqowner"}) for name in ("players", "variants", "seasons", "tournaments")),
        *((f"/api/v1/{name}/", {"club": "zqclub"}) for name in ("players", "seasons", "tournaments", "ratings")),
        ("/api/v1/activity/", {"club": "zqclub"}),
        *(("/api/v1/webhooks/", {"club": club}) for club in ("zqclub", "zqopenclub")),
        ("/api/v1/stats/players/", {"page_size": 500}),
        ("/api/v1/stats/players/", {"since": "2000-01-01"}),
        *product(("/api/v1/stats/head-to-head/", "/statistics/head-to-head/"), PAIRS),
        (
            f"/seasons/{things.get('seasons', ['1'])[0]}/similarity/pair/",
            {"a": "zqmember.zqentry", "b": "zqmember.zqentry"},
        ),
        ("/players/", {"search": "zq"}),
        ("/history/", {"variant": "zq"}),
        *product(("/api/v1/tables/", "/api/v1/exports/results.csv", "/history/"), [{"search": "zqt"}]),
        ("/tournaments/", {"schedule": "zqregula"}),
        ("/tournaments/", {"club": "zqclub"}),
        *((path, {name: "zqowner.zqrule"}) for path, name in (("/play/", "variant"), ("/variants/", "with"))),
        *((f"/variants/{page}/", {"based_on": "zqowner.zqrule"}) for page in ("new", "design")),
        ("/api/v1/cards/", {"variant": "zqowner.zqrule"}),
    ):
        yield "GET", path, query


def filters_for(things):
    return {
        "player": ["zqowner.zqscript", "zqopenuser.zqwithheld", "Zqperso", "Zqalias"],
        "owner": ["zqowner"],
        "club": ["zqclub"],
        "tournament": things["tournaments"][-1:],
    }


def marks_in_the_reply(api, browser, method, path, query):
    """Less those that it only repeats from the request."""
    with transaction.atomic():
        client = api.client if path.startswith("/api/") else browser
        text = text_of(client.generic(method, path, query_params=query))
        transaction.set_rollback(True)
    return set(MARK.findall(text.lower())) - set(MARK.findall(f"{path} {query}".lower()))


def test_no_reply_has_a_mark_that_its_reader_may_not_see(filled_site):
    apis, things = filled_site
    requests = [each for each in requests_for(things) if each[1] not in ("/logout/", "/api/v1/schema/")]
    reads = [each for each in requests if each[0] == "GET" and not each[2] and "/review/" not in each[1]]
    with_keys = [
        (method, path, query | {"key": key})
        for method, path, query in requests
        for key in things["keys"]
        if not query and re.search(r"/(tables|seasons)/", path) and (method == "GET" or "/what-if/" in path)
    ]
    with_keys += [
        ("GET", path.format(things["tables"][1]), {"key": things["keys"][0], "revision": 1})
        for path in ("/tables/{}/", "/api/v1/tables/{}/", "/api/v1/tables/{}/record/")
    ]
    leaks, seen = [], defaultdict(set)
    for role, api in apis.items():
        browser = api.browser()
        # These two see most marks. Their reads are enough to show that each is there to be found.
        for request in {"keyholder": with_keys, "staff": reads, "owner": reads}.get(role, requests):
            marks = marks_in_the_reply(api, browser, *request)
            seen[role] |= marks
            leaks += [(role, *request, mark) for mark in marks if role != "staff" and role not in READERS.get(mark, ())]

    assert leaks == []
    seen["keyholder"] |= seen["visitor"]
    for role in ROLES:
        theirs = {
            mark for mark, readers in READERS.items() if role in readers or (role == "staff" and mark != "zqdraft")
        }
        assert theirs - seen[role] == set(), role


def test_what_is_hidden_is_answered_as_what_is_not_there(filled_site):
    apis, things = filled_site
    hidden = {
        "tables": (things["tables"][0], "999999"),
        "players": ("zqowner.zqscript", "zqowner.nobody"),
        "variants": ("zqowner.zqrule", "zqowner.nothing"),
        "clubs": ("zqclub", "nowhere"),
        "scorecards": (things["scorecards"][0], "999999"),
        "seasons": (things["seasons"][0], "999999"),
        "tournaments": (things["tournaments"][-1], "999999"),
        "schedules": (things["schedules"][0], "999999"),
        "webhooks": (things["webhooks"][0], "999999"),
        "experiments": (things["experiments"][0], "999999"),
    }
    api, browser = apis["removed"], apis["removed"].browser()

    def answers(which):
        requests = requests_for({noun: [pair[which]] for noun, pair in hidden.items()})
        return [
            (method, path, (api.client if path.startswith("/api/") else browser).generic(method, path).status_code)
            for method, path, query in requests
            if not query and any(f"/{noun}/{pair[which]}/" in path for noun, pair in hidden.items())
        ]

    there, not_there = answers(0), answers(1)
    assert len(there) > 100
    assert [(one, other) for one, other in zip(there, not_there, strict=True) if one[2] != other[2]] == []

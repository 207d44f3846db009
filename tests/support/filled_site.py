"""A site with one of everything, in every kind of space. Its names are marked, each with `zq` first."""

import json
import re
from collections import defaultdict
from itertools import product
from pathlib import Path

import pytest
from django.core.management import call_command
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from tests.support.api import Api
from tests.support.bots import STANDS
from tests.support.clubs import found, swapping
from tests.support.spaces import game_of, play_out
from tests.support.tournaments import play_all

ROLES = ("visitor", "keyholder", "removed", "guest", "member", "owner", "staff")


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


def addresses(things):
    """Each address with each of the things in it, and its view."""
    for template, view in templates(get_resolver().url_patterns):
        blanks = re.findall(r"(?:(\w+)/)?[\w.]*%\((\w+)\)s", template)
        for values in product(*(things.get(noun, ["1"]) for noun, _ in blanks)):
            yield template % {name: value for (_, name), value in zip(blanks, values, strict=True)}, view

"""Every kind of space is filled with marked names. No reply may show a role a mark that is not theirs to see."""

import re
from collections import defaultdict
from itertools import product

from django.db import transaction

from tests.support.filled_site import ROLES, addresses
from tests.support.spaces import text_of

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


def requests_for(things):
    """Each method of each address, with each of the things in it, and the lists with each filter."""
    for path, view in addresses(things):
        kind = getattr(view, "cls", None)
        methods = getattr(view, "actions", None) or [
            each for each in ("get", "post", "patch", "delete") if hasattr(kind, each)
        ]
        yield from ((method.upper(), path, {}) for method in methods or ["get", "post"] if method != "head")
        if LISTS.fullmatch(path):
            yield from (("GET", path, {name: each}) for name, values in filters_for(things).items() for each in values)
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

"""An example body for each route of the OpenAPI document that takes one.

They work as given, in this order, for the first admin of a new installation. Where a slug begins with `admin.`,
another user puts their own name there.
"""

from typing import Any

_RECORD = {
    "title": "A made-up deal",
    "players": ["Ada", "Bo", "Cia"],
    "deals": [
        {
            "cards": {"Ada": "3", "Bo": "8", "Cia": "10"},
            "moves": [{"player": name, "move": "stand"} for name in ("Ada", "Bo", "Cia")],
        }
    ],
}
_ENTRANTS = ["counter", "threshold-5", "random"]

# By the operation's id.
BODIES: dict[str, Any] = {
    "sign_up": {"username": "ada", "password": "the pig bites back"},
    "log_in": {"username": "ada", "password": "the pig bites back"},
    "create_token": {"name": "Dashboard", "scope": "read", "expires_at": "2099-01-01"},
    "change_me": {"visibility": "private"},
    "replay_record": _RECORD,
    "import_file": _RECORD,
    "what_if": {"deal": 1, "rules": {"struck_cards_count": False}},
    "create_player": {"name": "Careful", "policy": {"swap": [{"up_to": "5"}], "max_reentry_price": 1}},
    "change_player": {"name": "More careful"},
    "merge_player": {"into": "admin.bo"},
    "create_variant": {"name": "House rules", "based_on": "classic", "rules": {"pig_undoes": "chain"}},
    "change_variant": {"rules": {"stake": 5}},
    "open_table": {"variant": "no-reentry", "seats": [None, "counter", "random"], "move_seconds": 3600},
    "join_table": {"player": "admin.bo"},
    "make_move": {"seat": 0, "move": "stand", "after": 3},
    "leave_table": {},
    "return_to_table": {},
    "create_tournament": {"name": "A first league", "entrants": _ENTRANTS, "games": 300},
    "rerun_tournament": {"seed": "once more"},
    "create_schedule": {
        "name": "Nightly", "entrants": _ENTRANTS, "games": 300, "cron": "30 2 * * *", "timezone": "Europe/Stockholm"
    },
    "change_schedule": {"paused": True},
    "create_experiment": {"kind": "bots", "a": "counter", "b": "threshold-5", "games": 1200},
    "found_club": {"name": "Visby"},
    "rename_club": {"name": "Visby Kille Club"},
    "join_club": {"invite": "the invite that an organiser gave you"},
    "change_member": {"role": "organiser"},
    "make_accounts": {"people": [{"name": "Made-up Åsa", "reference": "0042"}]},
    "move_into_club": {"imported": True, "dry_run": True},
    "create_season": {"club": "visby", "name": "Spring", "kind": "bots", "house_bots": _ENTRANTS, "games": 300},
    "change_season": {"best_of": 5, "entries_close_at": "2099-03-06T17:00"},
    "give_more_time": {"member": "admin", "until": "2099-03-13T17:00"},
    "enter_season": {"player": "admin.careful"},
    "start_round": {},
    "open_sitting": {"sitting": 1},
    "open_scorecards": {"sitting": 2},
    "make_the_cut": {"absent": []},
    "open_scorecard": {"players": ["admin.ada", "admin.bo", "admin.cia"], "rules": {"stake": 2}},
    "score_deal": {"number": 1, "out": ["admin.bo"], "reenter": ["admin.bo"]},
    "create_webhook": {"url": "https://example.org/kille", "types": ["table.stored"], "paused": True},
    "change_webhook": {"types": ["table.stored", "table.removed"]},
}  # fmt: skip


def add_to(result: dict[str, Any], **_: object) -> dict[str, Any]:
    """A hook of drf-spectacular's."""
    for operations in result["paths"].values():
        for operation in operations.values():
            if json_body := operation.get("requestBody", {}).get("content", {}).get("application/json"):
                json_body["example"] = BODIES[operation["operationId"]]
    return result

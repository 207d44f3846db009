"""A remote bot for one-card Kille, in the standard library alone. It swaps low cards and never pays to re-enter.

python remote_bot.py http://127.0.0.1:8000 TOKEN ada.my-bot
"""

import json
import sys
import time
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

try:
    SERVER, TOKEN, PLAYER = sys.argv[1:]
except ValueError:
    sys.exit(__doc__)


def call(path: str, body: object = None) -> Any:
    headers = {"Authorization": f"Token {TOKEN}", "Content-Type": "application/json"}
    request = Request(f"{SERVER}/api/v1/{path}", json.dumps(body).encode() if body else None, headers)
    with urlopen(request, timeout=60) as reply:
        return json.load(reply)


def choose(view: dict[str, Any]) -> str:
    if "swap" in view["legal"] and (view["low_harlequin"] or view["rank"] <= view["ranks"]["5"]):
        return "swap"
    return str(view["passive"])


while True:
    try:
        for turn in call(f"turns/?wait=30&player={PLAYER}")["results"]:
            move = {"seat": turn["seat"], "move": choose(turn["view"]), "after": turn["after"]}
            call(f"tables/{turn['table']}/moves/", move)
    except HTTPError as error:
        if error.code in (400, 401, 403):
            sys.exit(error.read().decode())
        time.sleep(0 if error.code == 409 else 1)  # After a 409 the table has only moved on.
    except OSError:
        time.sleep(1)  # The server is away. Asking again is always safe.

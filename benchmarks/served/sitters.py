"""People at live tables, who play game after game against two bots and always move in time."""

import random
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

import httpx

from benchmarks.served.services import ask, insist, tokens_for

MOVE_SECONDS = 3
_THINKING_SECONDS = (0.5, 1.5)


class Move(NamedTuple):
    sent_at: float
    seconds: float


class Sitter:
    def __init__(self, client: httpx.Client, name: str, script: str | None) -> None:
        self.client, self.rng = client, random.Random(name)
        self.player = ask(client, "POST", "players/", json={"name": "Me"})["slug"]
        self.rival = script and ask(client, "POST", "players/", json={"name": "Bot", "script": script})["slug"]
        self.moves: list[Move] = []
        self.tables: set[str] = set()

    def play(self, last_game: threading.Event) -> None:
        while (turns := ask(self.client, "GET", "turns/")["results"]) or not last_game.is_set():
            if turns:
                time.sleep(self.rng.uniform(*_THINKING_SECONDS))
            else:
                table = {"seats": [self.player, "random", self.rival or "random"], "move_seconds": MOVE_SECONDS}
                self.tables.add(ask(self.client, "POST", "tables/", json=table)["id"])
            # There are two if the reply to opening a table was lost.
            for turn in turns:
                self._move(turn)

    def forced_moves(self) -> int:
        logs = (ask(self.client, "GET", f"tables/{table}/events/?page_size=5000")["results"] for table in self.tables)
        return sum(bool(event.get("forced")) for events in logs for event in events)

    def _move(self, turn: dict[str, Any]) -> None:
        self.tables.add(turn["table"])
        move = {"seat": turn["seat"], "after": turn["after"], "move": self.rng.choice(turn["legal_moves"])}
        sent_at = time.monotonic()
        response = insist(self.client, "POST", f"tables/{turn['table']}/moves/", json=move)
        # A 409 means that time ran out, which the table's log shows too.
        assert response.status_code in (200, 409), response.text
        self.moves.append(Move(sent_at, time.monotonic() - sent_at))


@contextmanager
def live_tables(service: Any, count: int, *, patience: float = 90, script: str | None = None) -> Iterator[list[Sitter]]:
    """A request that has no answer within `patience` seconds is sent again. A `script` is one of the two bots."""
    names = [f"sitter{number}" for number in range(count)]
    sitters = [
        Sitter(service.client(token), name, script)
        for name, token in zip(names, tokens_for(service, *names), strict=True)
    ]
    last_game = threading.Event()
    with ThreadPoolExecutor(count) as pool:
        for sitter in sitters:
            sitter.client.timeout = httpx.Timeout(patience)
        playing = [pool.submit(sitter.play, last_game) for sitter in sitters]
        try:
            yield sitters
        finally:
            last_game.set()
        for each in playing:
            each.result()


def move_times(sitters: list[Sitter], since: float, until: float) -> list[float]:
    return [move.seconds for sitter in sitters for move in list(sitter.moves) if since <= move.sent_at < until]

"""The work that goes on during the faults, and what comes of it."""

import json
import random
import threading
from collections import Counter
from collections.abc import Callable
from typing import Any

import httpx

from benchmarks.records import made_up_record
from benchmarks.served.services import ask, insist, tokens_for
from tests.support.bots import REMEMBERS
from tests.support.servers import wait_until

BOTS = ["counter", "threshold-5", "always-swap", "random"]
LEAGUE = {"name": "Soak", "entrants": BOTS, "variant": "no-reentry"}
PEOPLE = ["Åsa", "Bo", "Cia", "Dan", "Eva", "Finn"]
ROUND_GAMES = 2000


class Work:
    def __init__(self, service: Any) -> None:
        self.client, self.scorer, self.undoer = map(service.client, tokens_for(service, "boss", "scorer", "undoer"))
        self.script = ask(self.client, "POST", "players/", json={"name": "Notes", "script": REMEMBERS})["slug"]
        self.people = [ask(self.scorer, "POST", "players/", json={"name": name})["slug"] for name in PEOPLE]
        self.scorecards: dict[str, str] = {}
        self.tournaments: dict[str, str] = {}
        self.experiments: dict[str, str] = {}

    def start_runs(self, seed: str) -> None:
        self.start_tournament(seed, games=600)
        experiment = {"kind": "bots", "a": "threshold-5", "b": "threshold-7", "games": 600, "variant": "no-reentry"}
        self.experiments[seed] = self._post("experiments/", experiment | {"seed": seed})
        self.start_tournament(f"script {seed}", games=40, entrants=[self.script, *BOTS[1:]])
        with_script = {"a": self.script, "field": BOTS, "games": 60, "seed": seed}
        self.experiments[f"script {seed}"] = self._post("experiments/", experiment | with_script)

    def chores(self) -> list[Callable[[str], None]]:
        """What people do while a fault strikes. Each takes a seed."""
        return [self.import_games, self.keep_score, self.import_and_undo]

    def start_tournament(self, seed: str, **settings: object) -> str:
        self.tournaments[seed] = self._post("tournaments/", {**LEAGUE, "seed": seed, **settings})
        return f"tournaments/{self.tournaments[seed]}/"

    def import_games(self, seed: str) -> None:
        """Sending a file again is safe."""
        ask(
            self.client,
            "POST",
            "imports/?corrects=new",
            content=_made_up_file(seed, [*PEOPLE[:3], f"Guest {seed}"], 60),
        )

    def keep_score(self, seed: str) -> None:
        """A game to its end, with one deal that is taken back. Sending a deal again is safe."""
        self.scorecards[seed] = path = f"scorecards/{self._open_scorecard(seed, key=seed)}/"
        winner, *losers = random.Random(seed).sample(self.people, len(self.people))
        ask(self.scorer, "POST", f"{path}deals/", json={"number": 1, "out": [winner]})
        insist(self.scorer, "DELETE", f"{path}deals/1/")
        for number, loser in enumerate(losers, 1):
            ask(self.scorer, "POST", f"{path}deals/", json={"number": number, "out": [loser]})

    def import_and_undo(self, seed: str) -> None:
        """The statistics show it if any of these games stay."""
        ask(self.undoer, "POST", "imports/?corrects=new", content=_made_up_file(f"undone {seed}", PEOPLE, 20))
        action = ask(self.undoer, "GET", "activity/")["results"][0]["id"]
        insist(self.undoer, "POST", f"activity/{action}/undo/")

    def ended(self, path: str) -> Any:
        return wait_until(lambda: (run := ask(self.client, "GET", path))["ended_at"] and run, path, seconds=600)

    def results(self) -> dict[str, Any]:
        """Everything that the seeds decide."""
        found: dict[str, Any] = {}
        for seed, id in self.tournaments.items():
            status = self.ended(f"tournaments/{id}/")["status"]
            found[f"tournament {seed}"] = status, ask(self.client, "GET", f"tournaments/{id}/standings/")["results"]
        for seed, id in self.experiments.items():
            experiment = self.ended(f"experiments/{id}/")
            found[f"experiment {seed}"] = experiment["status"], experiment["result"]
        for seed, path in self.scorecards.items():
            scorecard = ask(self.scorer, "GET", path)
            found[f"scorecard {seed}"] = [scorecard[name] for name in ("status", "net", "settlement")]
        for origin in ("tournament", "import"):
            # All on one page, since the link to the next has the server's port. Ties may come in any order.
            rows = ask(self.client, "GET", f"stats/players/?origin={origin}&page_size=30000")["results"]
            found[f"stats/players of {origin}s"] = {row["player"]: row for row in rows}
            for name in ("cards", "seats"):
                found[f"stats/{name} of {origin}s"] = ask(self.client, "GET", f"stats/{name}/?origin={origin}")
        return found

    def _open_scorecard(self, title: str, *, key: str) -> str:
        body = {"players": self.people, "variant": "no-reentry", "title": title}
        reply = insist(self.scorer, "POST", "scorecards/", json=body, headers={"Idempotency-Key": key})
        if reply.status_code != httpx.codes.CONFLICT:
            return str(reply.raise_for_status().json()["id"])
        # Its outcome is unknown, so look before trying a new key.
        latest = ask(self.scorer, "GET", "tables/?owner=scorer&page_size=1")["results"]
        if latest and latest[0]["title"] == title:
            return str(latest[0]["id"])
        return self._open_scorecard(title, key=f"{key}+")

    def _post(self, path: str, body: dict[str, Any]) -> str:
        """Only once, since a second would make another."""
        return str(self.client.post(path, json=body).raise_for_status().json()["id"])


def _made_up_file(seed: str, names: list[str], games: int) -> str:
    return json.dumps([made_up_record((seed, game), names, played_at="2026-03-06") for game in range(games)])


class Season:
    def __init__(self, work: Work) -> None:
        self.work, self.client = work, work.client
        club = ask(self.client, "POST", "clubs/", json={"name": "Soak"})["slug"]
        settings = {"kind": "bots", "house_bots": BOTS, "games": ROUND_GAMES, "variant": "no-reentry"}
        made = ask(self.client, "POST", "seasons/", json={"club": club, "name": "Term", "open_games": True, **settings})
        self.path = f"seasons/{made['id']}/"
        self.rounds: list[str] = []

    def start_a_round(self) -> None:
        """Unless the last one is still running."""
        response = self.client.post(f"{self.path}rounds/")
        if response.status_code != httpx.codes.CONFLICT:
            self.rounds.append(response.raise_for_status().json()["tournament"])

    def end(self) -> dict[str, list[str]]:
        """That opens the rounds' seeds, so that they can be played again as tournaments. Gives each one's entrants."""
        for id in self.rounds:
            self.work.ended(f"tournaments/{id}/")
        ask(self.client, "POST", f"{self.path}end/")
        rounds = [ask(self.client, "GET", f"tournaments/{id}/") for id in self.rounds]
        self.work.tournaments |= {each["seed"]: each["id"] for each in rounds}
        return {each["seed"]: each["entrants"] for each in rounds}


class Follower:
    """Reads the feed, and counts how often it is told of each table."""

    def __init__(self, client: httpx.Client) -> None:
        self.client, self.told, self.removed = client, Counter[str](), Counter[str]()

    def follow(self, done: threading.Event) -> None:
        query, more = {"wait": "2", "types": "table.stored,table.removed"}, True
        while more:
            was_done = done.is_set()
            page = ask(self.client, "GET", "changes/", params=query)
            for change in page["results"]:
                (self.told if change["type"] == "table.stored" else self.removed).update(change["ids"])
            query["after"], more = page["cursor"], page["more"] or not was_done

    def mistakes(self) -> int:
        """The tables, stored or removed since, that it was not told of exactly once."""
        lines = insist(self.client, "GET", "exports/results.csv", timeout=600).raise_for_status().text.splitlines()
        stored = Counter({line.partition(",")[0] for line in lines[1:]}) + self.removed
        return ((stored - self.told) + (self.told - stored)).total()

"""The work that goes on during the faults, and what comes of it."""

import json
import threading
from collections import Counter
from typing import Any

import httpx

from benchmarks.records import made_up_record
from benchmarks.served.services import ask, insist
from tests.support.servers import wait_until

BOTS = ["counter", "threshold-5", "always-swap", "random"]
LEAGUE = {"name": "Soak", "entrants": BOTS, "variant": "no-reentry"}
ROUND_GAMES = 2000


class Work:
    def __init__(self, client: httpx.Client) -> None:
        self.client = client
        self.tournaments: dict[str, str] = {}
        self.experiments: dict[str, str] = {}

    def start_runs(self, seed: str) -> None:
        self.start_tournament(seed, games=600)
        experiment = {"kind": "bots", "a": "threshold-5", "b": "threshold-7", "games": 600, "variant": "no-reentry"}
        self.experiments[seed] = self._post("experiments/", experiment | {"seed": seed})

    def start_tournament(self, seed: str, **settings: object) -> str:
        self.tournaments[seed] = self._post("tournaments/", {**LEAGUE, "seed": seed, **settings})
        return f"tournaments/{self.tournaments[seed]}/"

    def import_games(self, seed: str) -> None:
        """Sending a file again is safe."""
        names = ["Åsa", "Bo", "Cia", f"Guest {seed}"]
        file = json.dumps([made_up_record((seed, game), names, played_at="2026-03-06") for game in range(60)])
        ask(self.client, "POST", "imports/", content=file)

    def ended(self, path: str) -> Any:
        return wait_until(lambda: (run := ask(self.client, "GET", path))["ended_at"] and run, path, seconds=600)

    def results(self) -> dict[str, Any]:
        """Everything that the seeds decide."""
        found = {}
        for seed, id in self.tournaments.items():
            status = self.ended(f"tournaments/{id}/")["status"]
            found[f"tournament {seed}"] = status, ask(self.client, "GET", f"tournaments/{id}/standings/")["results"]
        for seed, id in self.experiments.items():
            experiment = self.ended(f"experiments/{id}/")
            found[f"experiment {seed}"] = experiment["status"], experiment["result"]
        for origin in ("tournament", "import"):
            for name in ("players", "cards", "seats"):
                found[f"stats/{name} of {origin}s"] = ask(self.client, "GET", f"stats/{name}/?origin={origin}")
        return found

    def _post(self, path: str, body: dict[str, Any]) -> str:
        """Only once, since a second would make another."""
        return str(self.client.post(path, json=body).raise_for_status().json()["id"])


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
        self.client, self.told = client, Counter[str]()

    def follow(self, done: threading.Event) -> None:
        query, more = {"wait": "2", "types": "table.stored"}, True
        while more:
            was_done = done.is_set()
            page = ask(self.client, "GET", "changes/", params=query)
            self.told.update(id for change in page["results"] for id in change["ids"])
            query["after"], more = page["cursor"], page["more"] or not was_done

    def mistakes(self) -> int:
        """The tables that it was not told of exactly once."""
        lines = insist(self.client, "GET", "exports/results.csv", timeout=600).raise_for_status().text.splitlines()
        stored = Counter({line.partition(",")[0] for line in lines[1:]})
        return ((stored - self.told) + (self.told - stored)).total()

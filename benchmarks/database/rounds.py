"""A season's round of 25 policy bots against the same tournament, from the request until the standings are read."""

import time
from typing import Any

from django.contrib.auth.models import User
from django.db import connection
from django.test import Client

from benchmarks.figures import rates, report
from games.accounts.users import create_token
from tournaments.engine import batches, lifecycle

ENTRANTS, GAMES = 25, 50_000


class Caller:
    def __init__(self, name: str, *, staff: bool = False) -> None:
        token = create_token(User.objects.create_user(name, is_staff=staff))[1]
        self.client = Client(headers={"Authorization": f"Token {token}"})

    def post(self, path: str, **body: object) -> Any:
        response = self.client.post(f"/api/v1/{path}", body, "application/json")
        assert response.status_code < 300, response.content
        return response.json()

    def wait_for(self, standings: str) -> int:
        """Play as one worker would."""
        lifecycle.start_due()
        while batches.work():
            pass
        assert len(self.client.get(f"/api/v1/{standings}").json()["results"]) == ENTRANTS
        return GAMES


def main() -> None:
    teacher, staff = Caller("teacher"), Caller("boss", staff=True)
    club = teacher.post("clubs/", name="Class")
    season = f"seasons/{teacher.post('seasons/', club=club['slug'], name='Term', kind='bots', games=GAMES)['id']}/"
    bots = []
    for number in range(ENTRANTS):
        student = Caller(f"student{number}")
        student.post(f"clubs/{club['slug']}/join/", invite=club["invite"])
        bots.append(student.post("players/", name="bot", policy={"swap": [{"up_to": str(1 + number % 12)}]})["slug"])
        student.post(f"{season}entries/", player=bots[-1])

    def round_() -> int:
        teacher.post(f"{season}rounds/")
        return teacher.wait_for(f"{season}standings/")

    def tournament() -> int:
        made = staff.post("tournaments/", name="Plain", entrants=bots, games=GAMES, keep="totals")
        return staff.wait_for(f"tournaments/{made['id']}/standings/")

    found = rates({"round": round_, "tournament": tournament}, rounds=3, clock=time.perf_counter)
    ratio = found["tournament"] / found["round"]
    report(
        f"Time of a round of {ENTRANTS} policy bots on {connection.display_name}, against its tournament",
        f"{ratio:.2f} ({GAMES / found['round']:.1f} s against {GAMES / found['tournament']:.1f} s)",
        "at most 1.1",
        met=ratio <= 1.1,
    )


if __name__ == "__main__":
    main()

"""A season's round of 25 policy bots against the same tournament, from the request until the standings are read."""

import time

from django.db import connection

from benchmarks.database.callers import Caller
from benchmarks.figures import rates, report
from tests.support.tournaments import play_a_batch
from tournaments.runs import lifecycle

ENTRANTS, GAMES = 25, 50_000


def wait_for(standings: str, reader: Caller) -> int:
    """Play as one worker would."""
    lifecycle.start_due()
    while play_a_batch():
        pass
    assert len(reader.client.get(f"/api/v1/{standings}").json()["results"]) == ENTRANTS
    return GAMES


def main() -> None:
    teacher, staff = Caller("teacher"), Caller("boss", staff=True)
    club = teacher.post("clubs/", name="Class")
    season = f"seasons/{teacher.post('seasons/', club=club['slug'], name='Term', kind='bots', games=GAMES)['id']}/"
    bots = []
    for number in range(ENTRANTS):
        student = Caller(f"student{number}")
        student.post(f"clubs/{club['slug']}/join/", invite=club["invite"])
        policy = {"swap": [{"up_to": str(1 + number % 12)}]}
        bots.append(student.post("players/", name="bot", policy=policy, private=False)["slug"])
        student.post(f"{season}entries/", player=bots[-1])

    def round_() -> int:
        teacher.post(f"{season}rounds/")
        return wait_for(f"{season}standings/", teacher)

    def tournament() -> int:
        made = staff.post("tournaments/", name="Plain", entrants=bots, games=GAMES, keep="totals")
        return wait_for(f"tournaments/{made['id']}/standings/", staff)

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

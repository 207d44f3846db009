"""A class and a card club, from start to end, on a real service and its workers. Nobody in them is staff."""

import csv
import io
from collections import Counter, defaultdict

import pytest

from tests.support.bots import CRASHES, LOOPS, threshold_script
from tests.support.clubs import recount, result, swapping
from tests.support.playing import NAMES, random_record
from tests.support.service import ok, wait_for_tournament

pytestmark = pytest.mark.processes


@pytest.fixture
def service(shared_production):
    return shared_production


def sign_up(service, name, club):
    body = {"username": name, "password": "a pig bites back", "invite": club["invite"]}
    return service.client(ok(service.client().post("auth/signup/", json=body))["token"])


def test_a_teacher_takes_25_students_through_three_rounds(service):
    teacher, anybody = service.client(service.token("teacher")), service.client()
    club = ok(teacher.post("clubs/", json={"name": "Class 9B"}))
    settings = {"club": club["slug"], "name": "Term", "kind": "bots", "games": 54, "house_bots": ["counter"]}
    season = f"seasons/{ok(teacher.post('seasons/', json=settings | {'best_of': 2, 'open_games': True}))['id']}/"
    bots = [{"script": CRASHES}, {"script": LOOPS}, *({"script": threshold_script(card)} for card in range(3, 7))]
    bots += [swapping(number % 15) for number in range(25 - len(bots))]
    students = {f"s{number}": sign_up(service, f"s{number}", club) for number in range(25)}
    for api, bot in zip(students.values(), bots, strict=True):
        ok(api.post("players/", json={"name": "bot", **bot}))

    def enter(name):
        ok(students[name].post(f"{season}entries/", json={"player": f"{name}.bot"}))

    def play_round():
        started = ok(teacher.post(f"{season}rounds/"))
        wait_for_tournament(teacher, started["tournament"])
        return ok(teacher.get(f"rounds/{started['id']}/"))

    for name in list(students)[:-1]:
        enter(name)
    played = [play_round()]
    enter("s24")
    ok(students["s2"].patch("players/s2.bot/", json={"games": ["krypkille"]}))
    played.append(play_round())
    ok(students["s2"].patch("players/s2.bot/", json={"games": ["one_card"], "script": threshold_script(8)}))
    played.append(play_round())

    assert [(each["status"], len(each["results"])) for each in played] == [
        ("finished", count) for count in (25, 25, 26)
    ]
    assert [[row["owner"] for row in each["left_out"]] for each in played] == [[], ["s2"], []]
    assert [{row["owner"] for row in each["results"] if row["faults"]} for each in played] == [{"s0", "s1"}] * 3
    faults = [ok(students[name].get(f"players/{name}.bot/faults/"))["results"][0] for name in ("s0", "s1")]
    assert [fault["kind"] for fault in faults] == ["error", "timeout"]
    assert students["s1"].get(faults[1]["url"]).is_success
    assert teacher.get("exports/records.ndjson", params={"origin": "tournament"}).text == ""
    first_game = f"tournaments/{played[0]['tournament']}/games/1/record/"
    assert [api.get(first_game).status_code for api in (teacher, anybody)] == [403, 404]

    # The recount is from the games themselves, once the season has opened them.
    ok(teacher.post(f"{season}end/"))
    means, games, wins = [], Counter(), Counter()
    for each in played:
        nets = defaultdict(list)
        for number in range(1, 55):
            record = ok(students["s3"].get(f"tournaments/{each['tournament']}/games/{number}/record/"))
            end = ok(anybody.post("replay/", json=record))
            wins[end["winner"]] += 1
            for name, net in end["net"].items():
                nets[name].append(net)
                games[name] += 1
        means.append({name: sum(own) / len(own) for name, own in nets.items() if name != "counter"})
    table = ok(teacher.get(f"{season}standings/"))["results"]
    assert {row["name"]: (row["points"], row["games"], row["wins"]) for row in table} == {
        name: (points, games[name], wins[name]) for name, points in (recount(means, best_of=2) | {"counter": 0}).items()
    }
    assert {row["name"]: row["owner"] for row in table} == {"counter": None} | {
        f"bot ({name})": name for name in students
    }


def test_two_secretaries_keep_three_evenings_with_a_correction_and_a_merge(service):
    first, anybody = service.client(service.token("greta")), service.client()
    club = ok(first.post("clubs/", json={"name": "Visby"}))
    second, member = sign_up(service, "hans", club), sign_up(service, "bosse", club)
    ok(first.patch("clubs/visby/members/hans/", json={"role": "organiser"}))
    body = {"club": "visby", "name": "Spring", "kind": "people", "starts_on": "2026-01-01", "points": [10, 6, 3, 1]}
    season = f"seasons/{ok(second.post('seasons/', json=body))['id']}/"
    link = {"key": ok(second.post(f"{season}share/"))["key"]}

    def upload(api, *records, **query):
        return ok(api.post("imports/", json=records, params={"club": "visby", **query}))

    def check_the_table(evenings):
        nets = defaultdict(Counter)
        for row in csv.DictReader(io.StringIO(member.get("exports/results.csv", params={"club": "visby"}).text)):
            if row["played_at"] >= "2026":
                nets[row["played_at"][:10] if len(row["played_at"]) == 10 else "live"][row["player"]] += int(row["net"])
        table = {row["player"]: row["points"] for row in ok(anybody.get(f"{season}standings/", params=link))["results"]}
        assert (len(nets), table) == (evenings, recount(nets.values(), body["points"]))
        return table

    # Whole games, and one from before the season.
    upload(first, *(random_record(seed, size=6, played_at="2026-01-09") for seed in range(3)))
    upload(first, result("2025-12-19", Ada=9, Bo=-4, Cia=-5))
    # Results alone, with a slip and a misspelt name.
    slip = result("2026-01-16", "Second", Ada=-3, Bo=5, Cia=-2) | {"id": "second"}
    upload(second, slip, result("2026-01-16", "Third", Adah=4, Dag=-1, Eva=-3))
    tables = [check_the_table(2)]
    upload(first, result("2026-01-16", "Second", Ada=5, Bo=-3, Cia=-2) | {"id": "second"}, replace="true")
    tables.append(check_the_table(2))
    ok(second.post("players/club.visby.adah/merge/", json={"into": "club.visby.ada"}))
    tables.append(check_the_table(2))
    assert tables[0] != tables[1] != tables[2]

    # Live, from a seating plan.
    ok(first.patch("clubs/visby/members/bosse/", json={"player": "club.visby.bo"}))
    people = [f"club.visby.{name.lower()}" for name in NAMES[:6]]
    evening = ok(second.post(f"{season}rounds/", json={"players": people, "sittings": 1, "table_size": 3}))
    ok(second.post(f"{season}rounds/{evening['id']}/tables/", json={"sitting": 1}))
    moved_for = defaultdict(set)
    while turns := [(api, turn) for api in (second, member) for turn in ok(api.get("turns/"))["results"]]:
        for api, turn in turns:
            move = {"seat": turn["seat"], "after": turn["after"], "move": turn["legal_moves"][0]}
            ok(api.post(f"tables/{turn['table']}/moves/", json=move))
            moved_for[api].add(turn["player"])
    assert "club.visby.bo" not in moved_for[second]
    assert sorted(check_the_table(3)) == people

"""Clubs and seasons, and an independent count of a season's table."""

from collections import defaultdict

from tests.support.api import Api

CARDS = ["mask", "flowerpot", "wreath", *map(str, range(1, 13))]


def found(organiser, *members, name="Visby"):
    """Gives the club's address."""
    club = organiser.create("clubs/", {"name": name})
    for member in members:
        member.post(f"clubs/{club['slug']}/join/", {"invite": club["invite"]})
    return f"clubs/{club['slug']}/"


def new_season(organiser, kind, **settings):
    return (
        f"seasons/{organiser.create('seasons/', {'club': 'visby', 'name': 'Spring', 'kind': kind, **settings})['id']}/"
    )


def entrant(name, organiser, season, **bot):
    """A new member, with a bot that is entered."""
    api = Api(name)
    api.post("clubs/visby/join/", {"invite": organiser.get("clubs/visby/")["invite"]})
    api.create(f"{season}entries/", {"player": api.create("players/", {"name": "bot", **bot})["slug"]})
    return api


def swapping(count):
    """A private policy bot that swaps the lowest so many cards."""
    return {"policy": {"swap": [{"cards": CARDS[:count]}]}, "private": True}


def result(day, title="", **nets):
    """A made-up game of which only the nets are known."""
    places = {name: 1 + sum(other > net for other in nets.values()) for name, net in nets.items()}
    record = {"players": list(nets), "title": title, "result": {"places": places, "net": nets}}
    return record | ({"played_at": day} if day else {})


def recount(rounds, scale=None, best_of=None):
    """Points by key, from each round's merit by key. It shares no code with the service."""
    scored = defaultdict(list)
    for merits in rounds:
        by_place = [*(scale or range(len(merits), 0, -1)), *[0] * len(merits)]
        for key, merit in merits.items():
            better, level = sum(each > merit for each in merits.values()), list(merits.values()).count(merit)
            scored[key].append(sum(by_place[better : better + level]) / level)
    return {key: round(sum(sorted(points, reverse=True)[:best_of]), 6) for key, points in scored.items()}

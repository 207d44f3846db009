"""Names come in Swedish order, in Python and in either database."""

import random

from django.contrib.auth.models import User

from games.common.alphabet import alphabetical, places
from games.site.db.alphabet import Alphabetical
from tests.support.clubs import found, new_season, result
from tests.support.evenings import roster

IN_ORDER = [
    "ada",
    "Ek",
    "Émile",
    "Eva",
    "Łukasz",
    "Müller",
    "Xena",
    "Über",
    "Zara",
    "Åke",
    "Ärland",
    "Æsa",
    "Örjan",
    "Øy",
]
SHUFFLED = random.Random(1).sample(IN_ORDER, len(IN_ORDER))


def test_python_and_the_database_agree(db):
    assert sorted(SHUFFLED, key=alphabetical) == IN_ORDER
    letters, rng = [*map(chr, places()), *" -'7ß中"], random.Random(2)
    names = ["".join(rng.choices(letters, k=3)) for _ in range(500)]
    User.objects.bulk_create(User(username=f"u{number}", last_name=name) for number, name in enumerate(names))

    stored = User.objects.order_by(Alphabetical("last_name"), "pk").values_list("last_name", flat=True)
    assert list(stored) == sorted(names, key=alphabetical)


def test_lists_of_people_are_in_that_order_from_page_to_page(ada, admin_client):
    found(ada)
    roster(ada, SHUFFLED)
    browser, listed, query = ada.browser(), [], {"page_size": 4}
    while query:
        page = browser.get("/clubs/visby/roster/", query).context
        listed += [person.name for person in page["people"]]
        query = page["page"].next and {"page_size": 4, "cursor": str(page["page"].next)}
    assert listed == IN_ORDER

    season = new_season(ada, "people")
    assert [each.name for each in browser.get("/scorecards/?club=visby").context["people"]] == IN_ORDER
    assert [tick.choice_label for tick in browser.get(f"/{season}plan/").context["form"]["players"]] == IN_ORDER
    by_name = admin_client.get("/admin/games/player/", {"kind__exact": "person", "o": 1}).context["cl"].result_list
    assert [each.name for each in by_name] == IN_ORDER

    ada.upload(result("2026-03-06", Örjan=0, Ärland=0, Åke=0, Zara=0, Émile=0), club="visby")
    assert [row["name"] for row in ada.all(f"{season}standings/")] == ["Émile", "Zara", "Åke", "Ärland", "Örjan"]

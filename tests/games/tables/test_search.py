"""Every filter of every list, against a plain search through replayed records."""

from collections import namedtuple

import pytest

from games.tables.filters import HistoryFilter
from tests.support.cases import case
from tests.support.playing import NAMES, random_record
from tests.support.tournaments import run

pytestmark = pytest.mark.usefixtures("published")

LISTS = ["tables", "deals", "swaps", "eliminations"]
Row = namedtuple("Row", "table deal seq player facts")


@pytest.fixture
def history(ada):
    ada.upload(
        *[random_record(seed, played_at="1897-03-06T20:00:00Z") for seed in range(8)],
        *[random_record(seed, variant="oberg-1967", size=3, names=NAMES[2:], played_at="1967") for seed in range(8)],
        case("A Pig from the stock bites all the way back"),
        case("Past the dealer to the stock, drawing again"),
    )
    ada.create("tables/", {"seats": ["random", None, None]})
    return run(["always-swap", "random", "counter"], games=6)


def happenings(api, table):
    """The deals, swaps and exits in a table's events."""
    deals, swaps, exits = [], [], []
    players = [seat["player"] for seat in table["seats"]]
    for event in api.all(f"tables/{table['id']}/events/"):
        place = (table["id"], event["deal"], event["seq"])
        match event["type"]:
            case "dealt":
                begun = place
            case "offered":
                state = api.get(f"tables/{table['id']}/state/", at=event["seq"])
                swaps.append(Row(*place, players[event["seat"]], {("offered", state["seats"][event["seat"]]["card"])}))
            case "met":
                swaps[-1].facts.update({("met", event["card"]), ("outcome", event["card"])})
            case "swapped":
                swaps[-1].facts.update(
                    {("met", event["got"]), ("outcome", "stock" if event["holder"] is None else "swapped")}
                )
            case "deal_ended":
                cards = dict(zip(event["seats"], event["cards"], strict=True))
                deals.append(Row(*begun, [players[seat] for seat in cards], {("ending", event["ending"])}))
            case "went_out":
                exits.append(
                    Row(
                        *place,
                        players[event["seat"]],
                        {("card", cards[event["seat"]]), *(("cause", cause) for cause in event["causes"])},
                    )
                )
    return deals, swaps, exits


def keys(rows):
    return [(row["id"],) if "id" in row else (row["table"], row["seq"]) for row in rows]


def test_filters_on_what_happened_find_what_a_plain_search_finds(anybody, history):
    tables = anybody.all("tables/")
    deals, swaps, exits = (
        [row for rows in kind for row in reversed(rows)]
        for kind in zip(*(happenings(anybody, table) for table in tables), strict=True)
    )

    for query in [
        {"player": "ada.ada"},
        {"ending": "cuckoo"},
        {"offered": "7"},
        {"met": "inn"},
        {"met": "3"},
        {"outcome": "stock"},
        {"cause": "pig"},
        {"card": "mask"},
        {"player": "ada.cia", "cause": "lowest"},
        {"player": "random", "outcome": "swapped"},
        {"outcome": "pig", "cause": "pig"},
        {"player": "ada.dag", "ending": "showdown", "cause": "lowest"},
        {"player": "ada.eva", "ending": "showdown"},
        {"met": "cavalier", "outcome": "stock"},
    ]:
        of_swap, of_exit = (
            {item for item in query.items() if item[0] in names}
            for names in (("offered", "met", "outcome"), ("cause", "card"))
        )
        player, ending = query.get("player"), query.get("ending")
        in_deals = [
            row
            for row in deals
            if (not ending or ("ending", ending) in row.facts) and (not player or player in row.player)
        ]
        fit = [
            [
                row
                for row in rows
                if wanted <= row.facts and player in (None, row.player) and row[:2] in {deal[:2] for deal in in_deals}
            ]
            for rows, wanted in ((swaps, of_swap), (exits, of_exit))
        ]
        for rows, wanted in zip(fit, (of_swap, of_exit), strict=True):
            in_deals = [deal for deal in in_deals if not wanted or deal[:2] in {row[:2] for row in rows}]
        both = {(*row[:2], row.player) for row in fit[0]} & {(*row[:2], row.player) for row in fit[1]}
        expected = {
            "tables": list(dict.fromkeys((deal.table,) for deal in in_deals)),
            "deals": [(deal.table, deal.seq) for deal in in_deals],
            "swaps": [(row.table, row.seq) for row in fit[0] if not of_exit or (*row[:2], row.player) in both],
            "eliminations": [(row.table, row.seq) for row in fit[1] if not of_swap or (*row[:2], row.player) in both],
        }
        assert expected["deals"], query
        for name in LISTS:
            assert keys(anybody.all(f"{name}/", page_size=7, **query)) == expected[name], (name, query)
            assert len(expected[name]) < len(
                {"tables": tables, "deals": deals, "swaps": swaps, "eliminations": exits}[name]
            )


def test_filters_on_tables_keep_the_rows_of_the_tables_that_fit(anybody, history):
    tables = anybody.all("tables/")
    everything = {name: keys(anybody.all(f"{name}/")) for name in LISTS}

    for name, value, fits in [
        ("table", tables[-1]["id"], lambda table: table is tables[-1]),
        ("variant", "oberg-1967", lambda table: table["variant"] == "oberg-1967"),
        ("tournament", history.pk, lambda table: table["origin"] == "tournament"),
        ("origin", "import", lambda table: table["owner"] == "ada" and table["status"] != "open"),
        ("table_size", 4, lambda table: len(table["seats"]) == 4),
        ("status", "unfinished", lambda table: table["status"] == "unfinished"),
        ("since", "1967-01-01", lambda table: (table["played_at"] or "") >= "1967"),
        ("until", "1897-03-06", lambda table: (table["played_at"] or "").startswith("1897")),
        ("winner", "ada.cia", lambda table: table["winner"] == "Cia"),
        (
            "won_after_reentry",
            "true",
            lambda table: (
                table["winner"]
                and anybody.get(f"tables/{table['id']}/state/")["seats"][table["winner_seat"]]["reentries"]
            ),
        ),
    ]:
        fitting = {table["id"] for table in tables if fits(table)}
        for listing in LISTS:
            expected = [key for key in everything[listing] if key[0] in fitting]
            assert 0 < len(expected) < len(everything[listing]), (listing, name)
            assert keys(anybody.all(f"{listing}/", page_size=3, **{name: value})) == expected, (listing, name)
        assert {record["id"] for record in anybody.exported(**{name: value})} == {
            anybody.get(f"tables/{id}/record/")["id"] for id in fitting
        }


def test_every_filter_is_in_the_openapi_document(anybody):
    paths = anybody.get("schema/", format="json")["paths"]

    for name in [*(f"{listing}/" for listing in LISTS), "exports/records.ndjson", "exports/results.csv"]:
        assert {parameter["name"] for parameter in paths[f"/api/v1/{name}"]["get"]["parameters"]} >= set(
            HistoryFilter().fields
        )


def test_a_row_links_to_its_step(anybody, ada):
    ada.upload(case("A Pig from the stock bites all the way back"))

    (bitten,) = anybody.all("eliminations/", player="ada.ada", cause="pig")
    assert not anybody.get(bitten["url"])["seats"][0]["in_game"]
    assert [
        (swap["name"], swap["offered"], swap["met"], swap["holder"], swap["undone"]) for swap in anybody.all("swaps/")
    ] == [
        ("Dag", "4", "pig", None, False),
        ("Cia", "4", "9", 3, True),
        ("Bo", "4", "2", 2, True),
        ("Ada", "4", "8", 1, True),
    ]


@pytest.mark.parametrize("name", LISTS)
def test_paging_gives_each_row_once_while_more_are_stored_and_can_go_back(anybody, name):
    run(["random"] * 3, games=12)
    before = keys(anybody.all(f"{name}/", player="random"))

    pages = [anybody.get(f"{name}/", player="random", page_size=len(before) // 4)]
    while pages[-1]["next"]:
        run(["random"] * 3, games=3)
        pages.append(anybody.get(pages[-1]["next"]))
    assert keys(row for page in pages for row in page["results"]) == before
    assert anybody.get(pages[2]["previous"])["results"] == pages[1]["results"]


def test_thousands_of_tables_with_one_timestamp_are_each_listed_once(ada):
    ada.upload(
        *({**case("The Cuckoo stops the deal"), "id": str(number), "played_at": "1741"} for number in range(2000))
    )

    ids = keys(ada.all("tables/", until="1741-12-31", page_size=500))
    assert len(ids) == len(set(ids)) == 2000


@pytest.mark.parametrize(
    "path", [*(f"{name}/" for name in LISTS), "stats/players/", "stats/variants/", "tournaments/", "ratings/"]
)
def test_a_list_takes_a_fixed_number_of_queries(anybody, history, django_assert_max_num_queries, path):
    for size in (3, 4, 5):
        run(["random"] * size, games=size)
    with django_assert_max_num_queries(4):
        assert anybody.get(path)["results"]

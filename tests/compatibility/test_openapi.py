"""Today's OpenAPI document offers all that the first release's did."""

import copy
import re

import pytest

from tests.support.release import released

THEN = released("openapi")
# The changelog has these. A client that is generated anew gets other names for two classes.
RENAMED = re.compile(r"signup/.* is \S+/NewAccountRequest$|PlayerStatsList(, and is \S+/PlayerStatsPage| is gone)$")
# And these may now be null, for a game of which only the result is known.
NULLABLE = re.compile(
    r"(PlayerStats/properties/net|Result/properties/pot|TableInfo/properties/(pot|won_after_reentry))/type is gone$"
)
# A card may be of a user's pack.
ANY_CARD = "/components/schemas/Card/enum is gone"
PROSE = {"description", "summary", "title", "examples", "tags", "x-spec-enum-id"}
UPPER_LIMITS = {"maximum", "maxLength", "maxItems"}
LOWER_LIMITS = {"minimum", "minLength", "minItems"}


def withdrawn(now, then, path="", *, sent=False):
    """What a client of `then` can no longer count on. `sent` says that the client sends this part."""
    if isinstance(then, list):
        return [f"{path} lacks {each}" for each in then if all(withdrawn(new, each, sent=sent) for new in now)]
    if not isinstance(then, dict):
        return [] if now == then else [f"{path} was {then}, and is {now}"]
    found = []
    if sent and (demands := demanded(now) - demanded(then)):
        found.append(f"{path} now demands {sorted(demands)}")
    is_schema = not path.endswith("/properties")
    for name, value in then.items():
        here = f"{path}/{name}"
        if is_schema and (name in PROSE or (sent and name == "required")):
            continue
        if sent and is_schema and name in UPPER_LIMITS | LOWER_LIMITS:
            limit = now.get(name, value)
            found += [f"{here} is tighter"] if (limit < value if name in UPPER_LIMITS else limit > value) else []
        elif sent and is_schema and name == "enum" and name not in now:
            continue  # Any value may be sent now.
        elif sent and is_schema and name == "type" and now.get(name) == [value, "null"]:
            continue  # Null may be sent too.
        elif name not in now:
            found.append(f"{here} is gone")
        else:
            sends = sent or name in ("parameters", "requestBody") or name.endswith("Request")
            found += withdrawn(now[name], value, here, sent=sends)
    if parameters := {each["name"] for each in required_parameters(now)} - {
        each["name"] for each in required_parameters(then)
    }:
        found.append(f"{path} now demands {sorted(parameters)}")
    return found


def demanded(schema):
    required = schema.get("required")
    fields = set(required) if isinstance(required, list) else {"itself"} if required is True else set()
    return fields | (schema.keys() & (UPPER_LIMITS | LOWER_LIMITS | {"pattern", "enum"}))


def required_parameters(operation):
    return [parameter for parameter in operation.get("parameters", ()) if parameter.get("required")]


def test_every_route_parameter_and_field_of_the_release_is_still_there(anybody):
    breaks = withdrawn(anybody.get("schema/", format="json"), THEN)

    assert [each for each in breaks if not (RENAMED.search(each) or NULLABLE.search(each))] == [ANY_CARD]


@pytest.mark.parametrize(
    "change",
    [
        lambda paths, _: paths.pop("/api/v1/swaps/"),
        lambda paths, _: paths["/api/v1/tables/"]["get"]["parameters"].pop(),
        lambda paths, _: paths["/api/v1/tables/"]["get"]["parameters"].append({"name": "club", "required": True}),
        lambda _, schemas: schemas["TableInfo"]["properties"].pop("title"),
        lambda _, schemas: schemas["TableInfo"]["required"].pop(),
        lambda _, schemas: schemas["NewTableRequest"]["required"].append("variant"),
        lambda _, schemas: schemas["NewTournamentRequest"]["properties"]["games"].update(maximum=5),
        lambda _, schemas: schemas["NewTournamentRequest"]["properties"]["pairing"]["enum"].pop(),
    ],
)
def test_a_break_would_be_noticed(change):
    broken = copy.deepcopy(THEN)
    change(broken["paths"], broken["components"]["schemas"])

    assert withdrawn(broken, THEN)

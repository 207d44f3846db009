"""What a new admin does first."""

import re
from datetime import UTC, datetime, timedelta

from tests.support.service import ok, wait_for_tournament


def does_the_main_job(service):
    """On a first run: log in as the admin, schedule a tournament, read its standings, and replay one of its tables."""
    service.start(demo=True)
    username, password = re.search(r"User: (\S+) +Password: (\S+)", service.log.read_text()).groups()
    api = service.client(
        ok(service.client().post("auth/login/", json={"username": username, "password": password}))["token"]
    )
    starts_at = datetime.now(UTC) + timedelta(seconds=1)
    made = ok(
        api.post(
            "tournaments/",
            json={
                "name": "Cup",
                "entrants": ["random", "counter", "threshold-5"],
                "games": 30,
                "starts_at": starts_at.isoformat(),
            },
        )
    )

    ended = wait_for_tournament(api, made["id"])
    assert (ended["status"], datetime.fromisoformat(ended["started_at"]) >= starts_at) == ("finished", True)
    assert [row["games"] for row in ok(api.get(f"tournaments/{made['id']}/standings/"))["results"]] == [30] * 3
    table = ok(api.get("tables/", params={"tournament": made["id"]}))["results"][0]
    states = [ok(api.get(f"tables/{table['id']}/state/", params={"at": at})) for at in range(1, table["seq"] + 1)]
    assert [state["finished"] for state in states] == [False] * (table["seq"] - 1) + [True]
    assert ok(api.post("replay/", json=ok(api.get(f"tables/{table['id']}/record/"))))["winner"] == table["winner"]
    assert wait_for_tournament(api, ok(api.get("tournaments/"))["results"][-1]["id"])["name"] == "Demo league"

    for page in ("/", "/admin/login/", "/api/v1/docs/"):
        files = re.findall(r'(?:src|href)="([^"]+\.(?:css|js))"', api.get(service.url + page).text)
        assert files
        assert [api.get(service.url + file).status_code for file in files] == [200] * len(files)

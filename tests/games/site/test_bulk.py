import pytest

from games.feed.models import Change
from games.site.db import bulk

FIELDS = ["type", "ids", "at", "space_id", "was_public", "also_for", "position", "token"]


# On SQLite 124 such rows fill a statement.
@pytest.mark.parametrize("count", [1, 123, 124, 125, 300])
def test_rows_go_in_whole_and_in_order_with_columns_that_are_partly_or_all_empty(db, count):
    Change.objects.unscoped().delete()
    wanted = [(number if number % 3 else None, number % 2 == 0, None, f"%s?{number}") for number in range(1, count + 1)]
    rows = [("a", "[]", "2020-01-01 00:00:00", space, public, "[]", *rest) for space, public, *rest in wanted]

    bulk.insert_values(Change, FIELDS, rows)
    stored = Change.objects.unscoped().order_by("pk").values_list("space_id", "was_public", "position", "token")
    assert list(stored) == wanted

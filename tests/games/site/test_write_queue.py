"""No checkpoint of an SQLite file runs while a connection writes, which is what the WAL-reset bug needs."""

from contextlib import closing

import pytest
from django.db import OperationalError
from django.db.utils import ConnectionHandler

from games.site.db.write_queue import WAL_BYTES

LARGE = WAL_BYTES + 100_000


@pytest.fixture
def two(db, tmp_path):
    """Cursors of two connections to one file."""
    options = {"timeout": 0.2, "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"}
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(tmp_path / "file"), "OPTIONS": options}
    one, other = (ConnectionHandler({"default": database})["default"] for _ in range(2))
    with closing(one), closing(other):
        one.cursor().execute("CREATE TABLE things (content)")
        yield one.cursor(), other.cursor()


def test_a_checkpoint_waits_for_the_writer_and_no_commit_makes_one(two, tmp_path):
    (one, other), file = two, tmp_path / "file"
    one.execute("INSERT INTO things VALUES (zeroblob(%s))", [LARGE])
    # Past the queue, as a writer is who has had their turn and not yet committed.
    one.connection.execute("BEGIN IMMEDIATE")

    with pytest.raises(OperationalError, match="locked"):
        other.execute("INSERT INTO things VALUES (1)")
    one.execute("INSERT INTO things VALUES (2)")
    one.execute("COMMIT")
    assert file.stat().st_size < 100_000

    other.db.settings_dict["OPTIONS"]["timeout"] = 30
    other.execute("INSERT INTO things VALUES (3)")
    assert file.stat().st_size > LARGE
    assert (tmp_path / "file-wal").stat().st_size <= WAL_BYTES
    assert one.execute("SELECT count(*) FROM things").fetchone() == (3,)

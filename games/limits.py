"""The limits on what a caller may ask. docs/api.md states them."""

from datetime import timedelta

from games.records.limits import MEBIBYTE

JSON_BYTES = 4 * MEBIBYTE
UPLOAD_BYTES = 20 * MEBIBYTE
RECORDS_IN_A_REQUEST = 10_000
PAGE_SIZE = 500
EVENTS_IN_A_PAGE = 5000

FAILED_LOGINS_A_MINUTE = 10
SIGNUPS_A_MINUTE = 30
TOKENS_A_USER = 1000

WAIT_SECONDS = 60
MOVE_SECONDS = 7 * 24 * 3600
DEFAULT_MOVE_SECONDS = 60
OPEN_TABLE_LIFE = timedelta(hours=24)
LIVE_TABLES_A_USER = 200

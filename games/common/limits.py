"""The limits on what a caller may ask. The manual's page of limits is made from these."""

from datetime import timedelta

MEBIBYTE = 1024 * 1024

JSON_BYTES = 4 * MEBIBYTE
UPLOAD_BYTES = 20 * MEBIBYTE
RECORDS_IN_A_REQUEST = 10_000
IDEMPOTENCY_KEY = 255
# So that one workbook holds them all.
PLAYERS_IN_A_PAGE = 30_000
PAGE_SIZE = 500
DEFAULT_PAGE_SIZE = 50
EVENTS_IN_A_PAGE = 5000
# How far back the figures go that are worked out from games, and not from running totals.
RECENT_GAMES = 2000
HEAD_TO_HEAD_GAMES = 10_000
RATED_PEOPLE = 500

# Of the requests that a caller may make, only one in so many may be heavy.
REQUESTS_FOR_A_HEAVY_ONE = 20
FAILED_LOGINS_A_MINUTE = 10
SIGNUPS_A_MINUTE = 30
RESET_MAILS_A_MINUTE = 5
TOKENS_A_USER = 1000
VARIANTS_AN_OWNER = 500
BOTS_A_USER = 500
VERSIONS_A_BOT = 2000
ALIASES_A_PLAYER = 100
CLUBS_AN_ORGANISER = 50
MEMBERS_A_CLUB = 1000
WEBHOOKS_A_CLUB = 5
WEBHOOKS_OF_THE_SITE = 20
PEOPLE_IN_A_LIST = 500
# The characters of a member's real name, and of their student number.
FULL_NAME = 200
REFERENCE = 100
# Of a link that sets the password of an account that a club made.
FIRST_LINK_LIFE = timedelta(days=14)
RESET_LINK_LIFE = timedelta(days=3)

WAIT_SECONDS = 60
# Long polls in one web process, if its limit on open files allows.
WAITERS = 200
SILENT_CLIENT_SECONDS = 120
MOVE_SECONDS = 7 * 24 * 3600
DEFAULT_MOVE_SECONDS = 60
OPEN_TABLE_LIFE = timedelta(hours=24)
LIVE_TABLES_A_USER = 200
# For so long a change can be undone, and what was removed is kept.
UNDO_LIFE = timedelta(days=30)

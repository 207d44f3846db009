"""The environment variables that Kille reads. The manual's page of settings is made from this list."""

import os
from typing import NamedTuple

from django.core.exceptions import ImproperlyConfigured

_ON = ("1", "true", "on", "ok", "yes", "y")
_OFF = ("", "0", "false", "off", "no", "n")


class Variable(NamedTuple):
    meaning: str
    default: str = ""


GROUPS = {
    "Storage": {
        "KILLE_HOME": Variable(
            "The folder for the embedded database, the embedded broker and the secret key. By default it is in your "
            "user's data folder, and `kille serve` prints where."
        ),
        "DATABASE_URL": Variable(
            "A PostgreSQL database, as `postgres://user:password@host/name`. Without it Kille uses SQLite."
        ),
        "CELERY_BROKER_URL": Variable(
            "A Redis server, as `redis://host/0`. It wakes the workers, and lets all web processes share one count of "
            "requests. Without it Kille uses a folder, which works on one machine only."
        ),
        "SECRET_KEY": Variable(
            "Signs logins and password links. It must be the same on all machines. By default one is made, and kept "
            "as `secret_key` in `KILLE_HOME`."
        ),
    },
    "Who gets in": {
        "ALLOWED_HOSTS": Variable(
            "The host names that the site answers to, with commas between.", "localhost,127.0.0.1,[::1]"
        ),
        "KILLE_TLS_PROXY": Variable(
            "`1` behind one proxy that ends TLS. It also turns on HSTS for a year, for subdomains too.", "0"
        ),
        "KILLE_PRIVATE": Variable("`1` makes every page need a login, even public ones and shared links.", "0"),
        "KILLE_OPEN_SIGNUP": Variable("`1` lets anybody register.", "0"),
        "KILLE_INVITED_SIGNUP": Variable(
            "`1` lets people register if they have a club's invitation. Any user can found a club.", "0"
        ),
        "KILLE_CORS_ORIGINS": Variable(
            "Other sites whose pages may call the API, such as `https://club.example`, with commas between."
        ),
        "KILLE_WEBHOOK_NETWORKS": Variable(
            "Private networks that clubs' webhooks may post to, such as `10.1.0.0/16,192.168.0.7`. Any user can found "
            "a club, so list only what all users may reach."
        ),
    },
    "Mail": {
        "EMAIL_URL": Variable(
            "A mail server, such as `smtp+tls://user:password@host:587`. It lets users reset their own passwords."
        ),
        "DEFAULT_FROM_EMAIL": Variable("The address that mail is sent from. `EMAIL_URL` needs it."),
        "KILLE_CONTACT": Variable("Whom the login page says to ask about a forgotten password."),
    },
    "Load": {
        "KILLE_REQUESTS_A_MINUTE": Variable("The limit for one user or address. `0` is no limit.", "12000"),
        "KILLE_EXPERIMENT_GAMES_A_DAY": Variable(
            "The daily allowance: how many games of experiments and seasons' rounds a user may start. Staff have no "
            "limit, so `0` leaves these to staff.",
            "5000000",
        ),
        "WEB_CONCURRENCY": Variable(
            "Web processes. Each may start three helper processes for heavy requests, with a database connection each.",
            "2",
        ),
        "WORKER_CONCURRENCY": Variable(
            "Processes that play games, in each worker that the systemd units or Compose start. `kille serve` starts "
            "one for each core, and on PostgreSQL at most 16.",
            "2",
        ),
        "KILLE_POOL_SIZE": Variable("PostgreSQL connections for each web process.", "16"),
        "KILLE_LEASE_SECONDS": Variable("How long before another process takes over the work of one that died.", "15"),
        "KILLE_STALL_SECONDS": Variable(
            "On PostgreSQL, how long a process may be silent in a transaction before it is cut off. `0` is no limit. "
            "Set it alike on all machines, since each process cuts off the others too.",
            "15",
        ),
    },
    "Monitoring": {
        "KILLE_METRICS_TOKEN": Variable("Turns on `/metrics`, for whoever sends this as a bearer token."),
        "KILLE_LOG_LEVEL": Variable(
            "Logs go to standard error. They hold no token, seed, hidden card or webhook address.", "WARNING"
        ),
    },
}
VARIABLES = {name: variable for group in GROUPS.values() for name, variable in group.items()}


def text(name: str) -> str:
    """An empty variable counts as unset. One that is not listed above is a KeyError, so none goes undocumented."""
    default = VARIABLES[name].default
    return os.environ.get(name) or default


def whole_number(name: str) -> int:
    if not (value := text(name)).isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, not {value!r}")
    return int(value)


def switch(name: str) -> bool:
    """What is neither on nor off is refused, or a slip would leave a private site public."""
    if (value := text(name).strip().lower()) not in (*_ON, *_OFF):
        raise ImproperlyConfigured(f"{name} must be 1 or 0, not {value!r}")
    return value in _ON


def listed(name: str) -> list[str]:
    return list(filter(None, map(str.strip, text(name).split(","))))

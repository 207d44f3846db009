"""Settings, all from the environment. docs/operations.md lists the variables."""

import atexit
import gc
import os
from ipaddress import ip_network
from pathlib import Path
from typing import Any

import django_stubs_ext
import environ
from corsheaders.defaults import default_headers
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from games.common import language
from kille_project import open_files
from kille_project.home import make_home, secret_key

# Loading makes many objects and no garbage. Looking for some, then and at the exit, takes a fifth of a short command.
gc.set_threshold(20_000)
atexit.register(gc.freeze)
django_stubs_ext.monkeypatch()
env = environ.Env()


def _whole_number(name: str, default: int) -> int:
    text = env.str(name, "") or str(default)
    if not text.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, not {text!r}")
    return int(text)


def _switch(name: str) -> bool:
    """django-environ takes what it does not know for off, so a slip would leave a private site public."""
    text = env.str(name, "").strip().lower()
    if text not in (*env.BOOLEAN_TRUE_STRINGS, "", "0", "false", "off", "no", "n"):
        raise ImproperlyConfigured(f"{name} must be 1 or 0, not {text!r}")
    return text in env.BOOLEAN_TRUE_STRINGS


def _list(name: str) -> list[str]:
    return list(filter(None, map(str.strip, env.list(name, default=[]))))


KILLE_HOME = make_home(env.str("KILLE_HOME", ""))
KILLE_PRIVATE = _switch("KILLE_PRIVATE")
KILLE_OPEN_SIGNUP = _switch("KILLE_OPEN_SIGNUP")
KILLE_INVITED_SIGNUP = _switch("KILLE_INVITED_SIGNUP")
KILLE_LEASE_SECONDS = _whole_number("KILLE_LEASE_SECONDS", 15)
KILLE_REQUESTS_A_MINUTE = _whole_number("KILLE_REQUESTS_A_MINUTE", 12_000)
KILLE_EXPERIMENT_GAMES_A_DAY = _whole_number("KILLE_EXPERIMENT_GAMES_A_DAY", 5_000_000)
KILLE_STALL_SECONDS = _whole_number("KILLE_STALL_SECONDS", 15)
KILLE_MOST_WAITERS = open_files.room_for_waiters(200)
# Only the web server sets this.
KILLE_HELPERS = env.bool("KILLE_HELPERS", False)
try:
    KILLE_WEBHOOK_NETWORKS = list(map(ip_network, _list("KILLE_WEBHOOK_NETWORKS")))
except ValueError as error:
    raise ImproperlyConfigured(f"KILLE_WEBHOOK_NETWORKS must list networks such as 10.1.0.0/16: {error}") from None

# Not through django-environ, which takes a value that begins with $ for the name of another variable.
SECRET_KEY = os.environ.get("SECRET_KEY") or secret_key(KILLE_HOME)
KILLE_METRICS_TOKEN = os.environ.get("KILLE_METRICS_TOKEN", "")
DEBUG = False
ALLOWED_HOSTS = _list("ALLOWED_HOSTS") or ["localhost", "127.0.0.1", "[::1]"]

_CODE = Path(__file__).parents[1]
# The folders of the two apps' features. Each has its own templates, addresses and admin.
KILLE_FEATURES = [
    each.parent for app in ("games", "tournaments") for each in sorted(_CODE.glob(f"{app}/*/__init__.py"))
]

INSTALLED_APPS = [
    "kille_project",
    "tournaments",
    "games",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.forms",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "corsheaders",
    "csp",
    "rest_framework",
    "knox",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "kille_project.monitoring.middleware.MonitoringMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "games.site.middleware.ReaderMiddleware",
    "games.site.middleware.FairShareMiddleware",
    "games.site.middleware.SendTwiceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "games.site.middleware.PrivateSiteMiddleware",
    "games.zones.middleware.FirstZoneMiddleware",
    "games.site.middleware.RefusalMiddleware",
]
# So that a widget's template is found in its feature's folder too.
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
ROOT_URLCONF = "kille_project.urls"
WSGI_APPLICATION = "kille_project.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [folder / "templates" for folder in KILLE_FEATURES if (folder / "templates").is_dir()],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "libraries": {
                "kille": "games.site.tags",
                "demo": "tournaments.runs.tags",
                "reruns": "tournaments.ratings.tags",
            }
            | {name: f"games.{name}.tags" for name in ("players", "scorecards", "spaces", "tables", "variants")},
        },
    }
]
TIME_ZONE = "UTC"
LANGUAGE_CODE = language.ENGLISH
LANGUAGES = [("en", "English"), ("sv", "Svenska")]
# Named here too, so that our words come before those of the libraries.
LOCALE_PATHS = [language.CATALOGUES]
LANGUAGE_COOKIE_AGE = 10 * 365 * 24 * 3600
STATIC_URL = "/static/"
STATICFILES_DIRS = [_CODE / "games/site/static"]
# Served straight from the packages, so that no collectstatic step is needed.
WHITENOISE_USE_FINDERS = True

# Database

# A batch touches more pages than the default cache holds. site/db/write_queue.py sees to the checkpoints.
_SQLITE_PRAGMAS = "PRAGMA journal_mode=WAL; PRAGMA cache_size=-6000"
# Or a deleted name would stay in the file's free pages.
_SQLITE_PRAGMAS += "; PRAGMA secure_delete=ON"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(KILLE_HOME / "kille.sqlite3")}
if env.str("DATABASE_URL", ""):
    _database = env.db_url("DATABASE_URL")
_options = _database.setdefault("OPTIONS", {})
if _database.get("ENGINE") == "django.db.backends.sqlite3":
    # A deferred transaction that turns to writing fails on a lock, where an immediate one waits.
    _options |= {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": _SQLITE_PRAGMAS}
    _database["CONN_MAX_AGE"] = None
elif _database.get("ENGINE") == "django.db.backends.postgresql":
    _options.setdefault("connect_timeout", 5)
    _options.setdefault("application_name", "kille")
    _database["CONN_HEALTH_CHECKS"] = True
    # A web process's many threads share a few connections. Those of beat and the workers each keep their own.
    if KILLE_HELPERS and (_pool_size := _whole_number("KILLE_POOL_SIZE", 16)):
        # A try to connect is soon given up for a new one, or after a long outage the pauses in it would be as long.
        _options["pool"] = {"min_size": 1, "max_size": _pool_size, "timeout": 5, "reconnect_timeout": 1}
else:
    raise ImproperlyConfigured("DATABASE_URL must begin with postgres:// or sqlite://")
DATABASES = {"default": _database}

CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 10_000}},
    # Failed logins are counted across all processes and machines.
    "shared": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "kille_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    # Apart, or a flood of these would push those counts out.
    "rankings": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "kille_rankings",
        "OPTIONS": {"MAX_ENTRIES": 2000},
    },
}

# Accounts and the web

# Stored logins name this path, so moving it takes a migration.
AUTHENTICATION_BACKENDS = ["games.accounts.logins.RateLimitedBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
] + [{"NAME": "games.accounts.tokens.RevokingTokens"}]
# Whom the login page says to ask about a forgotten password, where no mail can be sent.
KILLE_CONTACT = env.str("KILLE_CONTACT", "")
KILLE_SENDS_MAIL = bool(env.str("EMAIL_URL", ""))
if KILLE_SENDS_MAIL:
    globals().update(env.email_url("EMAIL_URL"))
    EMAIL_TIMEOUT = 10
    if not (DEFAULT_FROM_EMAIL := env.str("DEFAULT_FROM_EMAIL", "")):
        raise ImproperlyConfigured("EMAIL_URL needs DEFAULT_FROM_EMAIL, the address that mail is sent from")
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
CSRF_FAILURE_VIEW = "games.site.views.stale_form"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        # The API's page has its icons in its style sheet.
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
REST_KNOX = {"TOKEN_TTL": None}
CORS_ALLOWED_ORIGINS = _list("KILLE_CORS_ORIGINS")
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_HEADERS = [*default_headers, "if-match", "if-none-match", "idempotency-key"]
CORS_EXPOSE_HEADERS = ["Content-Disposition", "Date", "ETag", "Idempotent-Replayed", "Link", "Retry-After"]

_behind_proxy = _switch("KILLE_TLS_PROXY")
if _behind_proxy:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "games.accounts.tokens.TokenAuthentication",
        "games.site.api.access.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["games.site.api.access.UsersWrite"],
    "DEFAULT_THROTTLE_CLASSES": ["games.site.api.access.RequestsAMinute"],
    "DEFAULT_PARSER_CLASSES": ["games.site.api.formats.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["games.site.api.formats.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "games.site.api.formats.Negotiation",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "games.site.api.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "drf_standardized_errors.handler.exception_handler",
    # Without a proxy of our own, X-Forwarded-For is whatever the caller likes.
    "NUM_PROXIES": int(_behind_proxy),
}
DRF_STANDARDIZED_ERRORS = {"EXCEPTION_HANDLER_CLASS": "games.site.api.errors.ExceptionHandler"}
SPECTACULAR_SETTINGS = {
    "TITLE": "Kille",
    "DESCRIPTION": "Play, replay and study the Swedish card game Kille. "
    "Event types, statuses, games and causes are open sets: be ready for new ones.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["games.site.api.access.MayRead"],
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["kille_project.api_examples.add_to"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    # With every route unfolded, Swagger UI draws only those in view, and its links to them miss.
    "SWAGGER_UI_SETTINGS": {"docExpansion": "none", "deepLinking": True, "validatorUrl": None},
}

# Background work

CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "")
if not CELERY_BROKER_URL:
    # kombu warns of a broker that has no host.
    CELERY_BROKER_URL, CELERY_BROKER_TRANSPORT = "localhost", "kille_project.broker:Transport"
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
# Tasks are acknowledged early, with no limit on those unacknowledged. At such a limit a Redis worker whose
# acknowledgements fail never reconnects, and the embedded broker's idles two seconds before each one.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
# A busy worker must not hold a nudge that an idle one could take. Celery can do this only on Redis.
CELERY_WORKER_DISABLE_PREFETCH = CELERY_BROKER_URL.startswith("redis")
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULER = "kille_project.beat:Scheduler"
# By task, the seconds from one run to the next.
KILLE_PERIODIC_TASKS = {
    "games.tasks.run_clocks": 1,
    "games.tasks.give_heartbeat": KILLE_LEASE_SECONDS / 2,
    "games.tasks.send_webhooks": 1,
    "games.tasks.tidy_up": 10,
    "tournaments.tasks.tick": 1,
    "tournaments.tasks.tidy_up": 10,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": env.str("KILLE_LOG_LEVEL", "WARNING").upper()},
    "loggers": {
        # A refused request is the caller's business, and its reply says why.
        "django.request": {"level": "ERROR"},
        # Below that they log a webhook's address, any part of which may be a secret, and the headers of its reply.
        "httpx": {"level": "WARNING"},
        "httpcore": {"level": "WARNING"},
    },
}

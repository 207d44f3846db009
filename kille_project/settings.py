"""Settings, all from the environment. environment.py lists the variables."""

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

from games.common import language, limits
from kille_project import open_files
from kille_project.environment import listed, switch, text, whole_number
from kille_project.home import make_home, secret_key

# Loading makes many objects and no garbage. Looking for some, then and at the exit, takes a fifth of a short command.
gc.set_threshold(20_000)
atexit.register(gc.freeze)
django_stubs_ext.monkeypatch()

KILLE_HOME = make_home(text("KILLE_HOME"))
KILLE_PRIVATE = switch("KILLE_PRIVATE")
KILLE_OPEN_SIGNUP = switch("KILLE_OPEN_SIGNUP")
KILLE_INVITED_SIGNUP = switch("KILLE_INVITED_SIGNUP")
KILLE_LEASE_SECONDS = whole_number("KILLE_LEASE_SECONDS")
KILLE_REQUESTS_A_MINUTE = whole_number("KILLE_REQUESTS_A_MINUTE")
KILLE_EXPERIMENT_GAMES_A_DAY = whole_number("KILLE_EXPERIMENT_GAMES_A_DAY")
KILLE_STALL_SECONDS = whole_number("KILLE_STALL_SECONDS")
KILLE_MOST_WAITERS = open_files.room_for_waiters(limits.WAITERS)
# Only the web server sets this.
KILLE_HELPERS = os.environ.get("KILLE_HELPERS") == "1"
try:
    KILLE_WEBHOOK_NETWORKS = list(map(ip_network, listed("KILLE_WEBHOOK_NETWORKS")))
except ValueError as error:
    raise ImproperlyConfigured(f"KILLE_WEBHOOK_NETWORKS must list networks such as 10.1.0.0/16: {error}") from None

SECRET_KEY = text("SECRET_KEY") or secret_key(KILLE_HOME)
KILLE_METRICS_TOKEN = text("KILLE_METRICS_TOKEN")
DEBUG = False
ALLOWED_HOSTS = listed("ALLOWED_HOSTS")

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
if text("DATABASE_URL"):
    _database = environ.Env.db_url_config(text("DATABASE_URL"))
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
    if KILLE_HELPERS and (_pool_size := whole_number("KILLE_POOL_SIZE")):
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
KILLE_CONTACT = text("KILLE_CONTACT")
KILLE_SENDS_MAIL = bool(text("EMAIL_URL"))
if KILLE_SENDS_MAIL:
    globals().update(environ.Env.email_url_config(text("EMAIL_URL")))
    EMAIL_TIMEOUT = 10
    if not (DEFAULT_FROM_EMAIL := text("DEFAULT_FROM_EMAIL")):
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
CORS_ALLOWED_ORIGINS = listed("KILLE_CORS_ORIGINS")
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_HEADERS = [*default_headers, "if-match", "if-none-match", "idempotency-key"]
CORS_EXPOSE_HEADERS = ["Content-Disposition", "Date", "ETag", "Idempotent-Replayed", "Link", "Retry-After"]

_behind_proxy = switch("KILLE_TLS_PROXY")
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
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": ["kille_project.api_examples.add_to"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    # With every route unfolded, Swagger UI draws only those in view, and its links to them miss.
    "SWAGGER_UI_SETTINGS": {"docExpansion": "none", "deepLinking": True, "validatorUrl": None},
}

# Background work

CELERY_BROKER_URL = text("CELERY_BROKER_URL")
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
    "root": {"handlers": ["console"], "level": text("KILLE_LOG_LEVEL").upper()},
    "loggers": {
        # A refused request is the caller's business, and its reply says why.
        "django.request": {"level": "ERROR"},
        # Below that they log a webhook's address, any part of which may be a secret, and the headers of its reply.
        "httpx": {"level": "WARNING"},
        "httpcore": {"level": "WARNING"},
    },
}

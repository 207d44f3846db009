"""The project's settings, kept away from the user's own data. Set TEST_DATABASE_URL to test on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("KILLE_")]:
    del os.environ[name]
os.environ["KILLE_HOME"] = tempfile.mkdtemp(prefix="kille-test-")
atexit.register(shutil.rmtree, os.environ["KILLE_HOME"], ignore_errors=True)
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["CELERY_BROKER_URL"] = os.environ["ALLOWED_HOSTS"] = ""
# Or numpy's idle threads would spin for a while in each of the hundreds of processes that the tests start.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from kille_project.settings import *  # noqa: E402, F403
from kille_project.settings import DATABASES, KILLE_HOME  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # A file, not memory, so that threads lock it as processes do.
    DATABASES["default"]["TEST"] = {"NAME": str(KILLE_HOME / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# A whole test is one transaction.
KILLE_STALL_SECONDS = 0
WHITENOISE_AUTOREFRESH = True

"""Run a command with TEST_DATABASE_URL set to a throwaway PostgreSQL."""

import os
import subprocess
import sys

from tests.support.servers import PostgreSQL

with PostgreSQL() as server:
    status = subprocess.call(sys.argv[1:], env={**os.environ, "TEST_DATABASE_URL": server.url()})
sys.exit(status)

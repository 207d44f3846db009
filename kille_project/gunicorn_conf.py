"""The web server's settings: `gunicorn --config python:kille_project.gunicorn_conf`."""

import os

wsgi_app = "kille_project.wsgi:application"
worker_class = "gthread"
workers = int(os.environ.get("WEB_CONCURRENCY", "2"))
# A long poll holds a thread, so there are more threads than KILLE_MOST_WAITERS.
threads = 232
# Longer than clients and proxies keep an idle connection, so that they close it first.
keepalive = 125
graceful_timeout = 3
loglevel = "warning"
control_socket_disable = True

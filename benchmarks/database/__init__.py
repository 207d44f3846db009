"""Benchmarks that run inside an installation. The environment says which, and its database is thrown away after."""

import django

django.setup()

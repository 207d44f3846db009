"""Telling a database that is down from a fault in our own work."""

from django.db import InterfaceError, OperationalError

OUTAGES = (OperationalError, InterfaceError)

"""Settings for a real service at which a whole class signs up. The usual hash takes half a second for each."""

from kille_project.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

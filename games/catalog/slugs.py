"""Slugs. A bare one is built in; a user's own is `owner.name`."""

from collections.abc import Collection
from itertools import count

from django.contrib.auth.models import User
from django.db.models import Model
from django.utils.text import slugify

_LONGEST_STEM = 50


def own_slug(owner: User, name: str, *, fallback: str) -> str:
    return f"{owner.username}.{slugify(name)[:_LONGEST_STEM].strip('-') or fallback}"


def free_slug(slug: str, *models: type[Model], beside: Collection[str] = ()) -> str:
    """This slug, or the first of `slug-2`, `slug-3`… that none of these models has, and that is not in `beside`."""
    managers = [model._default_manager for model in models]
    if slug not in beside and not any(rows.filter(slug=slug).exists() for rows in managers):
        return slug
    taken = {
        each for rows in managers for each in rows.filter(slug__startswith=f"{slug}-").values_list("slug", flat=True)
    }
    numbered = (f"{slug}-{number}" for number in count(2))
    return next(each for each in numbered if each not in taken and each not in beside)

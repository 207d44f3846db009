"""Slugs. A bare one is built in; a user's own is `owner.name`."""

from itertools import count

from django.contrib.auth.models import User
from django.db.models import Model
from django.utils.text import slugify

_LONGEST_STEM = 50


def own_slug(owner: User, name: str, *, fallback: str) -> str:
    return f"{owner.username}.{slugify(name)[:_LONGEST_STEM].strip('-') or fallback}"


def free_slug(model: type[Model], slug: str) -> str:
    """This slug, or the first of `slug-2`, `slug-3`… that is not taken."""
    rows = model._default_manager
    if not rows.filter(slug=slug).exists():
        return slug
    taken = set(rows.filter(slug__startswith=f"{slug}-").values_list("slug", flat=True))
    return next(numbered for number in count(2) if (numbered := f"{slug}-{number}") not in taken)

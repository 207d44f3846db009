"""Copies of rows as JSON, so that a removed thing can be put back with the id and the belongings that it had.

The copies are stored data: a migration that changes such a model must mend them, or they cannot be put back.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, cast

import msgspec
from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, IntegrityError, transaction
from django.db.models import Model
from django.db.models.deletion import Collector

from games.activity.actions import in_the_way
from games.common.language import _

Copy = dict[str, list[Any]]


class Belongings(Collector):
    """Some rows, with all that deleting them would delete or unlink. Rows of the `ignored` models are left alone."""

    def __init__(self, rows: Sequence[Model], *, ignored: Collection[type[Model]] = ()) -> None:
        super().__init__(DEFAULT_DB_ALIAS)
        self._ignored = ignored
        self.collect(rows)

    def can_fast_delete(self, *_: Any, **__: Any) -> bool:
        """Or the rows would not be read."""
        return False

    def related_objects(self, related_model: type[Model], *more: Any) -> Any:
        rows = super().related_objects(related_model, *more)
        return rows.none() if related_model in self._ignored else rows

    def copy(self) -> Copy:
        rows = [
            (model._meta.label, values)
            for model, instances in self.data.items()
            for values in model._base_manager.filter(pk__in=[each.pk for each in instances]).order_by("pk").values()
        ]
        links = [
            (field.model._meta.label, field.attname, row.pk, getattr(row, field.attname))
            for (field, _value), lists in self.field_updates.items()
            for linked in lists
            for row in cast("Iterable[Model]", linked)
        ]
        copy: Copy = msgspec.to_builtins({"rows": rows, "links": links})
        return copy


def remove(rows: Sequence[Model], *, ignored: Collection[type[Model]] = ()) -> Copy:
    belongings = Belongings(rows, ignored=ignored)
    copy = belongings.copy()
    belongings.delete()
    return copy


def put_back(copy: Copy) -> list[Any]:
    """Gives the rows that were removed. A belonging that no longer fits in is left out."""
    removed = []
    for label, values in copy["rows"]:
        model, is_removed = apps.get_model(label), label == copy["rows"][0][0]
        fields = [field for field in model._meta.concrete_fields if field.attname in values]
        row = model(**{field.attname: field.to_python(values[field.attname]) for field in fields})
        if not _save(row) and is_removed:
            raise in_the_way(_("Its name has been taken since, or something that it needs has been removed."))
        removed += [row] * is_removed
    for label, field, key, target in copy["links"]:
        apps.get_model(label)._base_manager.filter(pk=key, **{field: None}).update(**{field: target})
    return removed


def _save(row: Any) -> bool:
    for field in row._meta.concrete_fields:
        target = field.value_from_object(row) if field.is_relation else None
        if target is not None and not field.related_model._base_manager.filter(pk=target).exists():
            if not field.null:
                return False
            setattr(row, field.attname, None)
    try:
        with transaction.atomic():
            row.save_base(raw=True)
    except IntegrityError:
        return False
    return True

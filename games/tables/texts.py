"""Finding tables by the words of their title, source and notes.

A table that has any of those keeps its words in `words`, and has a `Trigram` row for each run of three letters in
them. A search follows the index of its rarest trigram, and checks the words of the tables that it meets. Bots' games
have no text, so they get no rows and are never looked through.
"""

from collections.abc import Sequence

from django.db.models import Q, QuerySet

from games.common import trigrams
from games.site.db import bulk
from games.tables.models import Table, Trigram
from games.tables.titles import in_every_language

# Of a search's trigrams, so many are counted, and each only so far.
_MOST_COMPARED, _MOST_COUNTED = 24, 1000


def set_words(tables: Sequence[Table]) -> None:
    """Before they are written."""
    for table in tables:
        has_text = table.title or table.source or table.notes
        words = trigrams.words_in(*in_every_language(table.title), table.source, table.notes) if has_text else ()
        table.words = trigrams.as_stored(words) if words else None


def index(tables: Sequence[Table]) -> None:
    """For tables that have their words and history keys, and no trigrams."""
    rows = [
        (table.pk, letters, table.history_key)
        for table in tables
        if table.words
        for letters in trigrams.trigrams_of(table.words.split())
    ]
    bulk.insert_values(Trigram, ["table_id", "letters", "history_key"], rows)


def rewrite(table: Table, **texts: str | None) -> None:
    """Change a stored table's text in place, with no revision."""
    for field, text in texts.items():
        setattr(table, field, text)
    set_words([table])
    table.save(update_fields=[*texts, "words"])
    Trigram.objects.unscoped().filter(table=table).delete()
    index([table])


def having(search: str) -> Q:
    """For tables. Every word must be there, in any order. A search of signs alone finds nothing."""
    words = trigrams.words_in(search)
    if search and not words:
        return Q(pk=0)
    return Q(*(Q(words__contains=trigrams.as_sought(word)) for word in words))


def clue_to(search: str) -> QuerySet[Trigram]:
    """Rows of which each table with those words has one."""
    wanted = trigrams.trigrams_of(sorted(trigrams.words_in(search), key=len, reverse=True))
    rows, rarest, fewest = Trigram.objects.unscoped(), next(iter(wanted), ""), _MOST_COUNTED
    for letters in wanted[:_MOST_COMPARED]:
        if (count := rows.filter(letters=letters).values("history_key")[:fewest].count()) < fewest:
            rarest, fewest = letters, count
    return rows.filter(letters=rarest)

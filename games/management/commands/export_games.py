from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from rest_framework.exceptions import ValidationError

from games.api.filters import HistoryFilter
from games.management import base
from games.queries.search import Search
from games.transfer import exports

_FILTERS = HistoryFilter().get_fields()


class Command(base.Command):
    help = "Print the records of stored tables as NDJSON, the oldest first. The filters are those of the API's tables/."

    def add_arguments(self, parser: ArgumentParser) -> None:
        for name, field in _FILTERS.items():
            parser.add_argument(f"--{name.replace('_', '-')}", help=str(field.help_text or ""))

    def handle(self, **options: Any) -> None:
        self.prepare_database()
        try:
            filters = HistoryFilter.parse({name: options[name] for name in _FILTERS if options[name] is not None})
        except ValidationError as error:
            raise CommandError(base.first_reason(error)) from error
        for lines in exports.records_ndjson(exports.chunks_of(Search(**filters))):
            self.stdout.write(lines.decode(), ending="")

from argparse import ArgumentParser
from typing import Any

from games.api.filters import HistoryFilter
from games.management import base
from games.management.flags import parse_flags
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
        filters = parse_flags(HistoryFilter, {name: options[name] for name in _FILTERS})
        for lines in exports.records_ndjson(exports.chunks_of(Search(**filters))):
            self.stdout.write(lines.decode(), ending="")

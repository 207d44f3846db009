"""From a record as JSON gives it to a Record, with every mistake of form that it has."""

from games.common.language import _, gettext_noop
from games.common.text import quoted
from games.records.mistakes import RecordError
from games.records.parsing.checker import Checker
from games.records.parsing.deals import parse_deals
from games.records.parsing.setting import (
    is_an_export,
    parse_heading,
    parse_outcome,
    parse_players,
    parse_rules,
    result_fields,
)
from games.records.reading import Reading
from games.records.record import FORMAT, LONGEST, Record

RECORD_FIELDS = frozenset(["format", "game", "rules", "players", "dealer", "deals", "result", *LONGEST])


def parse_record(data: object, reading: Reading | None = None) -> Record:
    """Check a record's form. Whether its play is legal is for the replay to say."""
    check = Checker(reading or Reading())
    record = _record(check, data)
    if check.mistakes:
        raise RecordError(*check.mistakes)
    return record


def _record(check: Checker, data: object) -> Record:
    if not isinstance(data, dict):
        raise check.give_up("invalid", None, _("a record must be a JSON object with 'players' and 'deals'"))
    data = check.tidy_keys(data, RECORD_FIELDS)
    if data.get("format", FORMAT) != FORMAT:
        reason = _("this version reads format {known}, not {given}", known=FORMAT, given=quoted(data["format"]))
        raise check.give_up("unknown_format", "format", reason)
    check.known_fields(data, RECORD_FIELDS, gettext_noop("a record has no field {field}{hint}"))
    heading = parse_heading(check, data)
    rules, heading = parse_rules(check, data, heading)
    result = result_fields(check, data)
    players = parse_players(check, data.get("players", result and list(result["places"])), rules)
    dealer = len(players) - 1 if data.get("dealer") is None else check.seat(data["dealer"], "dealer")

    if result:
        return Record(heading, rules, players, dealer, (), parse_outcome(check, result, heading))
    deals = parse_deals(check, data.get("deals"), rules)
    return Record(heading, rules, players, dealer, deals, is_an_export=is_an_export(data))

"""All of a record but its deals: its rules, players and heading, and the `result` of one that has none."""

import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from games.common import edtf
from games.common.language import _, gettext_noop
from games.common.text import is_printable, near_match, quoted, tidy_name
from games.records import limits
from games.records.date_spellings import DateError, is_iso
from games.records.links import is_a_link
from games.records.parsing.checker import Checker, tidy_value
from games.records.record import FORMAT_OPTIONS, LONGEST, LONGEST_NAME, LONGEST_WRITTEN_DATE, Heading, Outcome
from games.rules.options import Rules
from games.rules.refusals import InvalidOptionError, TableSizeError
from games.rules.registry import DEFAULT_VARIANT, GAMES, PRESETS, RELATIVES, game_of


def parse_heading(check: Checker, data: Mapping[str, object]) -> Heading:
    texts = {}
    for field, longest in (LONGEST | {"played_at": LONGEST_WRITTEN_DATE}).items():
        value = data.get(field)
        if value is None:
            continue
        if not isinstance(value, str) or not is_printable(value):
            reason = _("{field!r} must be a string of printable text, not {value}", field=field, value=quoted(value))
            check.mistake("invalid", field, reason)
        elif len(text := unicodedata.normalize("NFC", value).strip()) > longest:
            _too_long(check, field, longest)
        else:
            texts[field] = text
    if (played_at := texts.get("played_at")) and not (is_iso(played_at) or edtf.is_valid(played_at)):
        try:
            texts["played_at"] = check.reading.date(played_at)
        except DateError as error:
            check.mistake(error.code, "played_at", str(error))
            del texts["played_at"]
    if len(texts.get("played_at", "")) > LONGEST["played_at"]:
        _too_long(check, "played_at", LONGEST["played_at"])
    if (link := texts.get("source_url")) and not is_a_link(link):
        reason = _("{text} is no link that begins with http:// or https://, with no space or login", text=quoted(link))
        check.mistake("invalid_link", "source_url", reason)
    return Heading(**texts)


def _too_long(check: Checker, field: str, most: int) -> None:
    check.mistake("max_length", field, _("{field!r} may have at most {most:,} characters", field=field, most=most))


def is_an_export(data: Mapping[str, Any]) -> bool:
    return data.keys() >= {"format", "game", "rules", "dealer"}


def parse_rules(check: Checker, data: Mapping[str, Any], heading: Heading) -> tuple[Rules, Heading]:
    """The heading comes back with the variant's slug in place of any other name for it."""
    options = {} if data.get("rules") is None else data["rules"]
    if not isinstance(options, dict):
        raise check.give_up("invalid", "rules", _("'rules' must be an object of options"))
    options = {name: tidy_value(value) for name, value in check.tidy_keys(options).items()}
    key = tidy_value(data.get("game"))
    if key is not None and (not isinstance(key, str) or key not in GAMES):
        reason = _("there is no game {game}; there is {games}", game=quoted(key), games=", ".join(GAMES))
        raise check.give_up("unknown_game", "game", reason)

    variant = heading.variant
    named = check.reading.find_variant(variant or DEFAULT_VARIANT)
    # The relatives have options in common, so those alone cannot say which is meant.
    meant = [key] if key else [each for each in GAMES if each not in RELATIVES or (named and each == named.rules.game)]
    defaults = [GAMES[each].default_rules for each in meant]
    # With every option given the variant is only a label, and need not exist here.
    base = next((rules for rules in defaults if options.keys() >= FORMAT_OPTIONS[rules.game]), None)
    if named and named.rules.is_own and "pack" not in options and not is_an_export(data):
        # A preset's few options say nothing of the cards, so a record that names a game of its own means that.
        base = None
    if base is None and key and not variant:
        base = defaults[0]
    elif base is None and named:
        base = named.rules
        if named.doubt:
            check.reading.warn(named.doubt)
    if named and variant and (base is named.rules or not named.doubt):
        heading = replace(heading, variant=named.slug)
    if base is None:
        reason = _(
            "there is no variant {variant}{hint}; give the slug or name of one, or in a record every option in 'rules'",
            variant=quoted(variant),
            hint=near_match(variant, PRESETS),
        )
        raise check.give_up("unknown_variant", "variant", reason)
    if key not in (None, base.game):
        reason = _(
            "the variant {variant!r} is of the game {game}, not {given}", variant=variant, game=base.game, given=key
        )
        raise check.give_up("invalid", "game", reason)
    try:
        return base.changed(options), heading
    except InvalidOptionError as error:
        raise check.give_up(error.code, "rules", str(error)) from None


def parse_players(check: Checker, names: object, rules: Rules) -> tuple[str, ...]:
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise check.give_up("required", "players", _("'players' must be a list of names, clockwise"))
    try:
        game_of(rules).check_size(len(names), of_record=True)
    except TableSizeError as error:
        raise check.give_up(error.code, "players", str(error)) from None
    players = tuple(map(tidy_name, names))
    taken = set()
    for seat, name in enumerate(players):
        if not 0 < len(name) <= LONGEST_NAME or not is_printable(name):
            reason = _(
                "a name must be 1 to {most} printable characters, which {name} is not",
                most=LONGEST_NAME,
                name=quoted(name),
            )
            raise check.give_up("invalid_name", "players", reason)
        if name.casefold() in taken:
            reason = _("{name} is listed twice in {field!r}", name=repr(name), field="players")
            raise check.give_up("duplicate_player", "players", reason)
        taken.add(name.casefold())
        check.seats[name] = seat
    return players


def result_fields(check: Checker, data: Mapping[str, Any]) -> dict[str, Any] | None:
    if (result := data.get("result")) is None:
        return None
    if data.get("deals"):
        raise check.give_up("invalid", "result", _("a record has 'result' in place of 'deals', and not beside them"))
    result = check.tidy_keys(result) if isinstance(result, dict) else {}
    if not isinstance(result.get("places"), dict) or not isinstance(result.get("net") or {}, dict):
        reason = _("'result' must have 'places', and may have 'net', each an object with a number for every player")
        raise check.give_up("invalid", "result", reason)
    check.known_fields(result, ("places", "net"), gettext_noop("a result has no field {field}{hint}"))
    return result


def parse_outcome(check: Checker, result: Mapping[str, Any], heading: Heading) -> Outcome:
    places = _by_seat(check, result["places"], "places", 1, len(check.seats))
    net: tuple[int, ...] = (
        _by_seat(check, result["net"], "net", -limits.LARGEST_NET, limits.LARGEST_NET) if result.get("net") else ()
    )
    if not check.mistakes and 1 not in places:
        check.mistake("invalid", "result.places", _("nobody has place 1"))
    total: int = sum(net)
    if not check.mistakes and total:
        game = ", ".join(filter(None, [heading.title, heading.played_at])) or ", ".join(check.seats)
        check.reading.warn(
            _("The nets of the game {game} add up to {total:+,}, and not to 0.", game=quoted(game), total=total)
        )
    return Outcome(places, net)


def _by_seat(check: Checker, numbers: Mapping[str, object], name: str, least: int, most: int) -> tuple[int, ...]:
    field = f"result.{name}"
    found = check.numbers(numbers, name, field, least, most)
    for player, seat in check.seats.items():
        if seat not in found:
            check.mistake("required", field, _("{field!r} has nothing for {name!r}", field=name, name=player), player)
    return tuple(found.get(seat, 0) for seat in check.seats.values())

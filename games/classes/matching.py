"""Which people on a list are members already, so that a list can be sent again."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from games.classes.lists import Person
from games.clubs.models import Membership
from games.common import limits
from games.common.language import _
from games.common.text import is_printable, quoted
from games.records.mistakes import Mistake, RecordError
from games.records.reading import Reading


def members_for(people: Sequence[Person], members: Iterable[Membership], reading: Reading) -> list[Membership | None]:
    """For each their membership, or None if they are new. A student number decides, and without one the name."""
    by_number, by_name = {}, defaultdict(list)
    for member in members:
        by_name[_name_key(member.full_name)].append(member)
        if member.reference:
            by_number[member.reference.casefold()] = member
    listed = Counter(_name_key(person.name) for person in people)
    found: list[Membership | None] = []
    mistakes, seen = [], set[object]()
    for index, person in enumerate(people):
        name, number = _name_key(person.name), person.reference.casefold()
        alike = [by_number[number]] if number in by_number else [m for m in by_name[name] if _may_be(person, m)]
        same = alike[0] if alike else None
        if wrong := _wrong_with(person) or _doubt_of(person, alike, listed[name], bool({number, same} & seen)):
            field, reason = wrong
            place = {"line": person.line} if person.line else {"record": index + 1, "field": f"people.{index}.{field}"}
            mistakes.append(Mistake(code="invalid", reason=reason, **place))
        elif same is None and by_name[name]:
            reading.warn(_("Another member is called {name}, but has another student number.", name=person.name))
        seen |= set(filter(None, (number, same)))
        found.append(same)
    if mistakes:
        raise RecordError(*mistakes)
    return found


def _wrong_with(person: Person) -> tuple[str, str] | None:
    """The field, and the reason."""
    if not any(map(str.isalpha, person.name)):
        return "name", _("the row has no name")
    for field, text, most in (
        ("name", person.name, limits.FULL_NAME),
        ("reference", person.reference, limits.REFERENCE),
    ):
        if len(text) > most:
            return field, _("{text} has more than {most} characters", text=quoted(text), most=most)
        if not is_printable(text):
            return field, _("{text} has a control character", text=quoted(text))
    return None


def _doubt_of(person: Person, alike: Sequence[Membership], namesakes: int, repeated: bool) -> tuple[str, str] | None:
    """A guess could give one student's slip to another."""
    if len(alike) > 1 or (namesakes > 1 and not person.reference):
        return "name", _("more than one is called {name}; give each a student number", name=quoted(person.name))
    if namesakes > 1 and alike and not alike[0].reference:
        return "name", _(
            "more than one is called {name}; first give the member {username} a student number",
            name=quoted(person.name),
            username=alike[0].user.username,
        )
    if repeated:
        return "reference", _("the student number {number} is in the list twice", number=quoted(person.reference))
    if alike and alike[0].full_name and _name_key(alike[0].full_name) != _name_key(person.name):
        return "reference", _(
            "the member {name} has the student number {number}; correct the list, or that member",
            name=quoted(alike[0].full_name),
            number=quoted(person.reference),
        )
    return None


def _may_be(person: Person, namesake: Membership) -> bool:
    """A spreadsheet drops zeros and hyphens from a number."""
    one, other = (re.sub(r"\W", "", each.reference).casefold().lstrip("0") for each in (person, namesake))
    return not (person.reference and namesake.reference) or one == other


def _name_key(name: str) -> tuple[str, ...]:
    """One list has "Öberg, Åsa" where another has "Åsa Öberg"."""
    return tuple(sorted(name.casefold().replace(",", " ").split()))

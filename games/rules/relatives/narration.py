"""The relatives' own events in plain words."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from games.common.language import gettext_noop
from games.rules.events import UNKNOWN, Chose, Event, WentOut
from games.rules.one_card.events import Revealed
from games.rules.one_card.narration import Narrator
from games.rules.phrasebook import Phrasebook
from games.rules.relatives import events as ev
from games.rules.relatives.options import RelativeRules

# Each of these costs one life, as the Fool does. Any other cause is a card that was met.
_CAUSES = {
    "lowest": gettext_noop("holding the lowest card"),
    "guest": gettext_noop("answering for a guest"),
}
_LOSSES_TO_A_CARD = {
    0: gettext_noop("{name} would lose a life to {card}, but has none left."),
    1: gettext_noop("{name} loses a life to {card}."),
    2: gettext_noop("{name} loses two lives to {card}."),
}


class RelativeNarrator(Narrator):
    choices: ClassVar[Mapping[type[Chose], str]] = {
        **Narrator.choices,
        ev.Withdrew: gettext_noop("{name} withdraws."),
        ev.Insisted: gettext_noop("{name} insists on coming in."),
    }
    endings: ClassVar[Mapping[str, str]] = {**Narrator.endings, "stopped": Narrator.endings["showdown"]}

    def __init__(self, rules: RelativeRules) -> None:
        super().__init__(rules.whole_pack)
        self._inn, self._fool = rules.inn, rules.fool

    def tell(self, event: Event, names: Sequence[str], book: Phrasebook) -> str:
        match event:
            case ev.LivesCounted():
                lives = book.listed([f"{name} {left}" for name, left in zip(names, event.lives, strict=True) if left])
                if event.restored:
                    return book.gettext("Nobody has a life left, so they are given back: {lives}.", lives=lives)
                return book.gettext("Lives: {lives}.", lives=lives)
            case ev.LivesLost():
                return self._loss(event, names[event.seat], book)
            case ev.TurnsSkipped(seats=(seat,)):
                return book.gettext("{name} has no turn.", name=names[seat])
            case ev.TurnsSkipped():
                return book.gettext("{names} have no turn.", names=book.listed([names[seat] for seat in event.seats]))
            case ev.TurnsStopped():
                return book.gettext("There are no more turns.")
            case ev.GuestAccepted():
                host, guest, inn = names[event.seat], names[event.guest], book.a_card(self.pack, self._inn)
                return book.gettext(
                    "{name} accepts {guest} as a guest, and keeps {card}.", name=host, guest=guest, card=inn
                )
            case ev.GuestDeclined():
                inn = book.a_card(self.pack, self._inn)
                return book.gettext("{name} declines the guest, and gives up {card}.", name=names[event.seat], card=inn)
            case ev.TieDrawn():
                card = book.a_card(self.pack, event.card)
                return book.gettext("{name} draws {card} to break the tie.", name=names[event.seat], card=card)
            case Revealed():
                card = book.a_card(self.pack, event.card)
                return book.gettext("{name} turns {card} face up.", name=names[event.seat], card=card)
            case WentOut():
                return book.gettext("{name} has no life left, and goes out.", name=names[event.seat])
        return super().tell(event, names, book)

    def _loss(self, event: ev.LivesLost, name: str, book: Phrasebook) -> str:
        if event.cause == UNKNOWN:
            if event.count == 1:
                return book.gettext("{name} loses a life. The cause is not known.", name=name)
            return book.gettext("{name} loses {count} lives. The cause is not known.", name=name, count=event.count)
        if event.cause == self._fool:
            cause = book.gettext("holding {card}", card=book.a_card(self.pack, self._fool))
        elif event.cause in _CAUSES:
            cause = book.gettext(_CAUSES[event.cause])
        else:
            card = book.a_card(self.pack, self.pack.by_key[event.cause])
            sentence = _LOSSES_TO_A_CARD.get(event.count, gettext_noop("{name} loses {count} lives to {card}."))
            return book.gettext(sentence, name=name, count=event.count, card=card)
        if not event.count:
            return book.gettext("{name} would lose a life, {cause}, but has none left.", name=name, cause=cause)
        return book.gettext("{name} loses a life, {cause}.", name=name, cause=cause)

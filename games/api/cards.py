from msgspec import Struct
from rest_framework.request import Request
from rest_framework.views import APIView

from games.api.inputs import Paged
from games.api.routes import page_of_type, route
from games.rules.card_names import NAMES
from games.rules.cards import COPIES, Card


class CardCall(Struct):
    swedish: str
    english: str


class CardInfo(Struct):
    """A rank of the pack. `rank` counts from 0, the lowest."""

    key: Card
    rank: int
    copies: int
    name: str
    swedish: str
    other_names: list[str]
    call: CardCall | None


class Cards(APIView):
    @route("list_cards", page_of_type(CardInfo), query=Paged)
    def get(self, request: Request, query: dict[str, object]) -> object:
        """The pack, from the lowest card up. It always comes as one page."""
        cards = [
            CardInfo(
                card,
                card.rank,
                COPIES,
                names.english,
                names.swedish,
                list(names.others),
                names.call and CardCall(*names.call),
            )
            for card, names in NAMES.items()
        ]
        return {"next": None, "previous": None, "results": cards}

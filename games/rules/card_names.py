"""The Kille pack's names, and what is called out when a card is shown."""

from games.rules.cards import COPIES, Card, PackCard
from games.rules.packs import Call, Names, Pack

_PICTURES: dict[PackCard, Names] = {
    Card.MASK: Names("Mask", "Blaren", ("Blarre",)),
    Card.FLOWERPOT: Names("Flowerpot", "Blompottan", ("Blompotta", "Pottan")),
    Card.WREATH: Names("Wreath", "Kransen", ("Krans",)),
    Card.INN: Names("Inn", "Värdshus", ("Tavern",), Call("Värdshus förbi!", "Go past the Inn!")),
    Card.CAVALIER: Names("Cavalier", "Kavall", (), Call("Kavall förbi!", "Go past the Cavalier!")),
    Card.PIG: Names("Pig", "Husu", ("Gris", "Svin"), Call("Svinhugg går igen!", "The Pig bites back!")),
    Card.HUSSAR: Names("Hussar", "Husar", ("Husse",), Call("Husar hugger!", "The Hussar strikes!")),
    Card.CUCKOO: Names("Cuckoo", "Kuku", ("Kucku", "Gök"), Call("Kuku står!", "Cuckoo stands!")),
    Card.HARLEQUIN: Names("Harlequin", "Harlekin", ("Kille",)),
}
# Swedish puts "the" at the end of a word.
_SWEDISH_FORMS: dict[PackCard, tuple[str, ...]] = {
    Card.MASK: ("Blarren", "Masken"),
    Card.FLOWERPOT: ("Potta", "Blomkruka", "Blomkrukan"),
    Card.INN: ("Värdshuset",),
    Card.CAVALIER: ("Kavallen", "Kavaljer", "Kavaljeren"),
    Card.PIG: ("Husun", "Grisen", "Svinet"),
    Card.HUSSAR: ("Husaren", "Hussen"),
    Card.CUCKOO: ("Kukun", "Kuckun", "Göken"),
    Card.HARLEQUIN: ("Harlekinen", "Killen"),
}
_NAMES: dict[PackCard, Names] = {card: _PICTURES.get(card) or Names(str(card), str(card)) for card in Card}

Card.pack = KILLE_PACK = Pack("kille", dict.fromkeys(Card, COPIES), _NAMES, spellings=_SWEDISH_FORMS)
a_card = KILLE_PACK.a_card

"""Cards are names such as "10H": a rank, then a suit."""

from games.engine.words import Phrase, Text, phrase, term

SUITS = {"S": phrase("spades"), "H": phrase("hearts"), "D": phrase("diamonds"), "C": phrase("clubs")}
SIGNS = dict(zip(SUITS, "♠♥♦♣", strict=True))
_NAMES = {
    "A": phrase("ace of {suit}"),
    "2": phrase("two of {suit}"),
    "3": phrase("three of {suit}"),
    "4": phrase("four of {suit}"),
    "5": phrase("five of {suit}"),
    "6": phrase("six of {suit}"),
    "7": phrase("seven of {suit}"),
    "8": phrase("eight of {suit}"),
    "9": phrase("nine of {suit}"),
    "10": phrase("ten of {suit}"),
    "J": phrase("jack of {suit}"),
    "Q": phrase("queen of {suit}"),
    "K": phrase("king of {suit}"),
}
RANKS = tuple(_NAMES)
INDEXES: dict[str, Text] = {rank: rank for rank in RANKS} | {  # as printed in a card's corner
    "A": term("index of an ace", "A"),
    "J": term("index of a jack", "J"),
    "Q": term("index of a queen", "Q"),
    "K": term("index of a king", "K"),
}
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)
ACE_HIGH = (*RANKS[1:], "A")


def rank(card: str) -> str:
    return card[:-1]


def suit(card: str) -> str:
    return card[-1]


def spoken(card: str) -> Phrase:
    return _NAMES[rank(card)].filled(suit=SUITS[suit(card)])

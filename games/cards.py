"""Cards are names such as "10H": a rank, then a suit."""

from games.words import Phrase, phrase

SUITS = {"S": phrase("spades"), "H": phrase("hearts"), "D": phrase("diamonds"), "C": phrase("clubs")}
RANK_WORDS = {
    "A": phrase("ace"),
    "2": phrase("two"),
    "3": phrase("three"),
    "4": phrase("four"),
    "5": phrase("five"),
    "6": phrase("six"),
    "7": phrase("seven"),
    "8": phrase("eight"),
    "9": phrase("nine"),
    "10": phrase("ten"),
    "J": phrase("jack"),
    "Q": phrase("queen"),
    "K": phrase("king"),
}
RANKS = tuple(RANK_WORDS)
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)
ACE_HIGH = (*RANKS[1:], "A")


def rank(card: str) -> str:
    return card[:-1]


def suit(card: str) -> str:
    return card[-1]


def spoken(card: str) -> Phrase:
    return phrase("{rank} of {suit}", rank=RANK_WORDS[rank(card)], suit=SUITS[suit(card)])

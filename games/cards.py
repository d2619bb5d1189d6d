"""Cards are names such as "10H": a rank, then a suit."""

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)
ACE_HIGH = (*RANKS[1:], "A")
RANK_WORDS = dict(zip(RANKS, "ace two three four five six seven eight nine ten jack queen king".split(), strict=True))


def rank(card: str) -> str:
    return card[:-1]


def suit(card: str) -> str:
    return card[-1]


def spoken(card: str) -> str:
    return f"{RANK_WORDS[rank(card)]} of {SUITS[suit(card)]}"

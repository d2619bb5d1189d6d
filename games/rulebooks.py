"""The ten games' rules, in players' words."""

from games.rulebook import Illustration, Rulebook, Term
from games.words import Phrase, phrase, plural, term

_KERR = phrase('From "Some Cards and Dice Games" by katherine kerr (Vicki Hyde), in Stefan\'s Florilegium.')
_UNDATED = phrase("Date unknown")
_PACK, _TWO_DICE = phrase("52 cards"), phrase("Two common dice")
_STAKE = Term(term("glossary", "Stake"), phrase("What each player pays into a pot to play."))
_TRICK = Term(term("glossary", "Trick"), phrase("One card from each player in turn. The best card takes them all."))
_LEAD = Term(term("glossary", "Lead"), phrase("To play the first card of a trick."))
_TRUMPS = Term(term("glossary", "Trumps"), phrase("The suit that beats every other."))
_FOLLOW = Term(term("glossary", "Follow suit"), phrase("To play a card of the suit that was led."))
_RENEGE = Term(
    term("glossary", "Renege"), phrase("To keep back a card that you were bound to play. The table will name you.")
)
_TURNING = phrase("After the deal, the next card is turned up. Its suit is trumps.")
_LEADING = phrase("The dealer's left leads to the first trick, and each trick's winner leads to the next.")
_FOLLOWING = phrase(
    "Follow suit if you can, or else play any card. The highest trump wins, or else the highest of the suit led."
)


def _minutes(count: int) -> Phrase:
    return plural("About {count} minute", "About {count} minutes", count)


BLACKJACK = Rulebook(
    title=phrase("Black Jack"),
    origin=phrase("The Thieves Guild"),
    needs=phrase("A d8 and a d13"),
    length=_minutes(3),
    aim=phrase("Come closest to 21 without going over, and take the pot."),
    rules=(
        phrase(
            "Everyone stakes, the dealer too. The others throw the d8, and the highest plays first. Ties throw again."
        ),
        phrase(
            "The dealer throws the d13 twice for you. The ace counts 1 or 11, and any other throw over 10 counts 10."
        ),
        phrase("Then twist as often as you dare, or stick."),
        phrase("If your first two throws show the same face, you may split. If they make 14, you may burn."),
        phrase("The dealer plays last, and may only stick or twist. The others throw for the dealer in turn."),
        phrase("The best hand takes the pot. Among 21s, the one with most throws wins. Any other tie leaves the pot."),
    ),
    terms=(
        Term(term("glossary", "d8, d13"), phrase("Dice with 8 and 13 faces.")),
        _STAKE,
        Term(term("glossary", "Stick"), phrase("To keep your hand as it is.")),
        Term(term("glossary", "Twist"), phrase("To take one more throw.")),
        Term(term("glossary", "Split"), phrase("To play your two throws as two hands. The better one counts.")),
        Term(term("glossary", "Burn"), phrase("To give up your two throws, and take two fresh ones.")),
        Term(term("glossary", "Bust"), phrase("Over 21, and out of the round.")),
    ),
    example=(
        Illustration(phrase("A 13 counts 10, so Ann has 15. She twists."), (13, 5), "d13"),
        Illustration(phrase("A 4 makes 19, and she sticks."), (13, 5, 4), "d13", (2,)),
        Illustration(phrase("Bob twists on 16, and is bust with 24."), (9, 7, 8), "d13", (2,)),
    ),
    house_rules={
        "ace": {"11": phrase("A throw of 11 is the ace."), "1": phrase("A throw of 1 is the ace.")},
        "dealer": {"stay": phrase("The dealer keeps the deal."), "rotate": phrase("The deal moves left each round.")},
    },
    credit=phrase("From the games page of the Thieves Guild."),
)

DREIDEL = Rulebook(
    title=phrase("Dreidel"),
    origin=phrase("Played at Hanukkah"),
    needs=phrase("A dreidel or a d4"),
    length=_minutes(1),
    aim=phrase("Spin gimel, and take the whole pot."),
    has_dealer=False,
    rules=(
        phrase("Everyone stakes. Spin in turn, to the left."),
        phrase("Nun, or 1: nothing happens."),
        phrase("Heh, or 2: take half the pot, rounded up."),
        phrase("Shin or peh, or 3: pay into the pot."),
        phrase("Gimel, or 4: take the whole pot, and a new round begins."),
        phrase("Whenever the pot falls below two stakes, everyone stakes again."),
        phrase("Anyone may join or leave between spins. A newcomer stakes once, and spins last."),
    ),
    terms=(
        Term(term("glossary", "Dreidel"), phrase("A spinning top with a Hebrew letter on each of its four sides.")),
        Term(term("glossary", "d4"), phrase("A die with four faces.")),
        _STAKE,
    ),
    example=(
        Illustration(phrase("The pot holds 5. Ann spins heh, and takes 3."), (2,), "dreidel", (0,)),
        Illustration(
            phrase("Bob spins nun: nothing. Cat spins gimel, and takes the other 2."), (1, 4), "dreidel", (1,)
        ),
    ),
    house_rules={"shin": {"2": phrase("Shin costs two stakes."), "1": phrase("Shin costs one stake.")}},
    credit=_KERR,
)

GLUCKHAUS = Rulebook(
    title=phrase("Glückhaus"),
    origin=_UNDATED,
    needs=_TWO_DICE,
    length=_minutes(5),
    aim=phrase("Throw the numbers that have coins on them. A 12 takes the whole house."),
    has_dealer=False,
    rules=(
        phrase("Everyone stakes on the 7. Throw two dice in turn, to the left, and add them up."),
        phrase("On 3, 5, 6, 8, 9, 10 or 11, take the stake from that room, or put one there if it is bare."),
        phrase("On a 7, put a stake on the 7. On a 4, nothing happens."),
        phrase("On a 2, take everything but the 7."),
        phrase("On a 12, take everything, and the round is over."),
        phrase("Anyone may join or leave between throws. A newcomer stakes on the 7, and throws last."),
    ),
    terms=(
        Term(
            term("glossary", "House"),
            phrase("The board. Ten cards will do: 2, 3, 5 to 10, a jack for 11 and an ace for 12."),
        ),
        Term(term("glossary", "Room"), phrase("One number on the board.")),
        _STAKE,
    ),
    example=(
        Illustration(phrase("Ann throws 9. That room is bare, so she puts a stake there."), (4, 5), "d6"),
        Illustration(phrase("Bob throws 9 too, and takes it."), (6, 3), "d6"),
        Illustration(phrase("Cat throws 12, and takes the whole house."), (6, 6), "d6", (0, 1)),
    ),
    credit=_KERR,
)

DUBLETS = Rulebook(
    title=phrase("Dublets"),
    origin=phrase("England, 1550"),
    needs=_TWO_DICE,
    length=_minutes(5),
    aim=phrase("Be first to bear off all 15 of your men, and take the pot."),
    has_dealer=False,
    rules=(
        phrase("Both stake. Each has two men stacked on points 1 to 3, and three on points 4 to 6."),
        phrase("Throw two dice in turn. Each die plays down one man on its point."),
        phrase("The bottom men are down already. When the other nine are down too, each die bears one man off."),
        phrase("A die with nothing to move is lost. The table uses the dice in whichever order moves more."),
        phrase("A double moves as many men as both dice have pips, from the fullest points first."),
    ),
    terms=(
        Term(term("glossary", "Point"), phrase("One of the six places on your side of the board.")),
        Term(term("glossary", "Play down"), phrase("To lift a man off his stack, and lay him on the same point.")),
        Term(term("glossary", "Bear off"), phrase("To take a man off the board.")),
        _STAKE,
    ),
    example=(
        Illustration(phrase("Ann plays down one man on point 2, and one on point 5."), (2, 5), "d6"),
        Illustration(phrase("Bob throws a double, and moves eight men."), (4, 4), "d6", (0, 1)),
    ),
    credit=_KERR,
)

_TO_31 = (
    phrase("Aces count 1, and jacks, queens and kings 10. The dealer's left plays first, and the dealer last."),
    phrase("Have another card as often as you like. Then stick, or show if you have 31 or are out."),
    phrase("A shown 31 wins at once. If all the others are out, the dealer wins."),
    phrase("Otherwise every hand is shown, and the best takes the pot. A tie goes to whoever played earlier."),
    phrase("Winning with exactly 31 earns a second stake from everyone."),
)
_TERMS_TO_31 = (
    _STAKE,
    Term(term("glossary", "Have it"), phrase("To take one more card, from the bottom of the deck.")),
    Term(term("glossary", "Stick"), phrase("To end your turn with your hand still hidden.")),
    Term(term("glossary", "Show"), phrase("To lay your hand face up under the camera.")),
    Term(term("glossary", "Out"), phrase("Over 31.")),
)
_EXAMPLE_TO_31 = (
    Illustration(phrase("Ann holds 22, and has another card."), ("KS", "7H", "5D")),
    Illustration(phrase("A nine makes 31. She shows it, and wins at once."), ("KS", "7H", "5D", "9C"), lit=(3,)),
)

ONE_AND_THIRTY = Rulebook(
    title=phrase("One and Thirty"),
    origin=phrase("The 1550s"),
    needs=_PACK,
    length=_minutes(2),
    aim=phrase("Come closest to 31 without going over, and take the pot."),
    deal=phrase("Three cards each, face down."),
    rules=(phrase("Everyone stakes."), *_TO_31),
    terms=_TERMS_TO_31,
    example=_EXAMPLE_TO_31,
    credit=_KERR,
)

BONE_ACE = Rulebook(
    title=phrase("Bone-ace"),
    origin=phrase("From 1611"),
    needs=_PACK,
    length=_minutes(3),
    aim=phrase("Win the bone with the best face-up card, and then the pot by coming closest to 31."),
    deal=phrase("Two cards each face down, and one face up."),
    rules=(
        phrase("Everyone stakes twice: on the bone, and in the pot."),
        phrase("The highest face-up card takes the bone: the ace of hearts, then any ace, then king down to two."),
        *_TO_31,
    ),
    terms=(Term(term("glossary", "Bone"), phrase("The prize for the best face-up card.")), *_TERMS_TO_31),
    example=(
        Illustration(phrase("Of these face-up cards, the ace of hearts takes the bone."), ("AS", "AH", "KD"), lit=(1,)),
        *_EXAMPLE_TO_31,
    ),
    credit=_KERR,
)

ALOUETTE = Rulebook(
    title=phrase("Alouette"),
    origin=_UNDATED,
    needs=phrase("48 cards, no tens"),
    length=_minutes(5),
    aim=phrase("Take the most tricks, and catch the three of diamonds in one of them."),
    deal=phrase("Nine cards each, with the tens taken out."),
    rules=(
        phrase("Everyone stakes on each pot."),
        _LEADING,
        phrase("Play any card. Suits do not matter: the highest rank wins, kings high and aces low."),
        phrase("If the highest is tied, the same player leads again, and the next trick's winner takes both."),
        phrase("If the last trick is tied, it goes to whoever took the first."),
        phrase("Most tricks takes one pot, and the three of diamonds the other. A pot that nobody wins stays."),
    ),
    terms=(_STAKE, _TRICK, _LEAD),
    example=(
        Illustration(phrase("Two queens tie, so this trick is set aside."), ("QS", "3D", "QH", "7C"), lit=(0, 2)),
        Illustration(
            phrase("The nine takes both tricks, and so the three of diamonds."), ("AS", "9C", "4H", "8D"), lit=(1,)
        ),
    ),
    house_rules={
        "prize": {
            "both": phrase("Play for both pots."),
            "tricks": phrase("Play only for most tricks."),
            "three": phrase("Play only for the three of diamonds."),
        }
    },
    credit=_KERR,
)

MAW = Rulebook(
    title=phrase("Maw"),
    origin=phrase("Scotland, 1576"),
    needs=_PACK,
    length=_minutes(4),
    aim=phrase("Take three of the five tricks, and so the pot."),
    deal=phrase("Five cards each."),
    rules=(
        phrase("Everyone stakes."),
        _TURNING,
        _LEADING,
        phrase("Follow suit if you can. If you cannot, you must play a trump if you have one."),
        phrase("The best trumps are the five, the jack and the ace of hearts. You are never forced to play these."),
        phrase("The ace of hearts is always a trump. After it come the ace, king and queen of trumps."),
        phrase("In other suits, king, queen and jack are best. A black ace comes next, but a red ace is lowest."),
        phrase("Among the number cards, high wins in a red suit, and low wins in a black one."),
        phrase("If nobody takes three tricks, the pot stays."),
        phrase("Take the first three, and you may play on. All five earn a second stake from everyone."),
        phrase("Play on and lose the fourth, and you still take the pot. Lose the fifth, and you must double it."),
    ),
    terms=(_STAKE, _TRICK, _LEAD, _TRUMPS, _FOLLOW, _RENEGE),
    example=(
        Illustration(phrase("With spades as trumps, these are the best cards."), ("5S", "JS", "AH", "AS", "KS", "QS")),
        Illustration(
            phrase("The king of diamonds is led, but the two of spades is a trump."), ("KD", "9D", "2S"), lit=(2,)
        ),
        Illustration(phrase("Clubs are black, so the three beats the ten."), ("10C", "3C", "8C"), lit=(1,)),
    ),
    credit=_KERR,
)

RUFF = Rulebook(
    title=phrase("Ruff"),
    origin=phrase("Italy, 1522"),
    needs=_PACK,
    length=_minutes(15),
    aim=phrase("Be first to nine points, by taking tricks."),
    deal=phrase("Twelve cards each."),
    rules=(
        phrase("Everyone stakes once for the whole game. Aces are high."),
        _TURNING,
        _LEADING,
        _FOLLOWING,
        phrase("Each trick is a point. The honour adds one for each ace, king, queen and jack of trumps in that hand."),
        phrase("After each hand, a sole leader on nine or more takes the pot. Otherwise the deal passes left."),
    ),
    terms=(
        _STAKE,
        _TRICK,
        _LEAD,
        _TRUMPS,
        _FOLLOW,
        Term(term("glossary", "The honour"), phrase("Whoever was dealt the ace of trumps has it, and says so.")),
        _RENEGE,
    ),
    example=(
        Illustration(
            phrase("Hearts are trumps, so the four beats the ace of clubs."), ("KC", "AC", "4H", "9C"), lit=(2,)
        ),
        Illustration(
            phrase("Ann was dealt these. She has the honour, for two points."), ("AH", "QH", "7H"), lit=(0, 1)
        ),
    ),
    credit=_KERR,
)

BEAST = Rulebook(
    title=phrase("Beast"),
    origin=phrase("Germany, 1600"),
    needs=_PACK,
    length=_minutes(7),
    aim=phrase("Win three piles: for most tricks, for the king of trumps, and for the best three of a kind."),
    deal=phrase("Five cards each."),
    rules=(
        phrase("Everyone stakes on all three piles. Kings are high, and aces low."),
        _TURNING,
        _LEADING,
        _FOLLOWING,
        phrase("When the hand is played out, deal five more each, while the deck lasts. Trumps stay the same."),
        phrase("Most tricks takes play. Whoever played the king of trumps takes king. The best triolet takes triolet."),
        phrase("A pile that nobody wins stays."),
    ),
    terms=(
        _STAKE,
        _TRICK,
        _LEAD,
        _TRUMPS,
        _FOLLOW,
        Term(term("glossary", "Triolet"), phrase("Three cards of the same rank.")),
        _RENEGE,
    ),
    example=(
        Illustration(phrase("Clubs are trumps, so the two beats the king of hearts."), ("KH", "5H", "2C"), lit=(2,)),
        Illustration(phrase("Three nines are a triolet. Three jacks would beat them."), ("9S", "9H", "9D")),
    ),
    house_rules={
        "triolet": {
            "won": phrase("A triolet is made of cards that you won."),
            "dealt": phrase("A triolet must be dealt in one hand."),
        }
    },
    credit=_KERR,
)

"""The terms and sentences that several rule books share."""

from games.engine.rulebook import Term
from games.engine.words import Phrase, phrase, plural, term

KERR = phrase('From "Some Cards and Dice Games" by katherine kerr (Vicki Hyde), in Stefan\'s Florilegium.')
UNDATED = phrase("Date unknown")
PACK, TWO_DICE = phrase("52 cards"), phrase("Two common dice")
STAKE = Term(term("glossary", "Stake"), phrase("What each player pays into a pot to play."))
TRICK = Term(term("glossary", "Trick"), phrase("One card from each player in turn. The best card takes them all."))
LEAD = Term(term("glossary", "Lead"), phrase("To play the first card of a trick."))
TRUMPS = Term(term("glossary", "Trumps"), phrase("The suit that beats every other."))
FOLLOW = Term(term("glossary", "Follow suit"), phrase("To play a card of the suit that was led."))
RENEGE = Term(
    term("glossary", "Renege"), phrase("To keep back a card that you were bound to play. The table will name you.")
)
TURNING = phrase("After the deal, the next card is turned up. Its suit is trumps.")
LEADING = phrase("The dealer's left leads to the first trick, and each trick's winner leads to the next.")
FOLLOWING = phrase(
    "Follow suit if you can, or else play any card. The highest trump wins, or else the highest of the suit led."
)


def minutes(count: int) -> Phrase:
    return plural("About {count} minute", "About {count} minutes", count)

"""A game's rules, on the screen."""

from collections.abc import Iterable, Mapping

from display.page import Example, Heading, Paragraph
from games.engine.actions import Refused
from games.engine.words import Text, phrase
from potboy.panel.dialogs.widgets import Pages
from potboy.panel.panel import Panel


def house_rules(panel: Panel, key: str) -> Mapping[str, str]:
    """Tonight's, if that is the game in play, or else the table's."""
    now = panel.session.night.standing if panel.session.has_night else None
    return {**panel.settings.rules.get(key, {}), **(now.rules if now and now.game == key else {})}


def show(panel: Panel, key: str, chosen: Mapping[str, str] | None = None) -> None:
    if key not in panel.session.games:
        raise Refused(phrase("the game {key} is no longer installed", key=key))
    book, words = panel.session.games[key].book, panel.words

    def worded(*texts: Text) -> list[str]:
        return [words.in_coin(words.say(text)) for text in texts if text]

    def section(title: Text, paragraphs: Iterable[Paragraph]) -> list[Paragraph]:
        body = list(paragraphs)
        return [Heading(words.say(title)), *body] if body and book.aim else body

    examples = (Example(words.say(one.caption), one.items, one.die, one.lit) for one in book.example)
    terms = (phrase("{word}: {meaning}", word=term.word, meaning=term.meaning) for term in book.terms)
    paragraphs = [
        *worded(book.aim, book.needs and phrase("You need: {needs}.", needs=book.needs)),
        *section(phrase("How to play"), worded(book.deal, *book.rules)),
        *section(phrase("At this table"), worded(*book.in_force(chosen or house_rules(panel, key)))),
        *section(phrase("For example"), examples),
        *section(phrase("What the words mean"), worded(*terms)),
        *worded(book.credit),
    ]
    panel.open(Pages(panel, book.title, paragraphs))

"""A game's rules, on the screen."""

from collections.abc import Mapping
from typing import Any

from display.page import Heading, Paragraph
from games.engine.actions import Refused
from games.engine.standing import Standing
from games.engine.words import Text, phrase
from potboy.panel.dialogs.widgets import Pages
from potboy.panel.ui import Ui
from potboy.views.rules import RulesView, Section


def show(ui: Ui, key: str, house_rules: Mapping[str, str] = {}, now: Standing | None = None) -> None:
    session = ui.table.session
    if (game := session.games.get(key)) is None:
        raise Refused(phrase("the game {key} is no longer installed", key=key))
    view = RulesView.of(game, ui.table.settings, ui.words, now or session.tonight, house_rules)
    paragraphs: list[Text | Paragraph] = [*view.aim.items]
    if view.needs:
        paragraphs.append(phrase("You need: {needs}.", needs=view.needs))
    terms = Section(view.terms.heading, tuple(term.line for term in view.terms.items))
    sections: list[Section[Any]] = [view.play, view.house_rules, view.example, terms]
    for section in sections:
        if section.items and view.aim.items:  # a house game's plain text has no headings
            paragraphs.append(Heading(section.heading))
        paragraphs += section.items
    ui.open(Pages(ui, view.title, [*paragraphs, *view.credit.items]))

"""The night as the screen draws it."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from display import timeline
from display.art.emblems import Emblem
from display.page import Scene
from games.engine.actions import Roll
from games.engine.events import Event, Seated
from games.engine.question import Throw
from games.engine.words import Text
from potboy.panel.panel import Panel
from potboy.play import guest_names


def scene(
    panel: Panel, events: tuple[Event, ...], emblems: Mapping[str, Emblem], pot_name: Callable[[str], Text]
) -> Scene:
    """`events` are those of the last change, which after an undo are not the last step's."""
    night, say = panel.session.night, panel.words.say
    thrown = next((step for step in reversed(night.steps) if step.die and not step.standing), night.last)
    thrown = night.last if night.last.die or not night.in_round else thrown
    places = {name: replace(place, note=say(place.note)) for name, place in night.board.places.items()}
    pots = dict(night.pots.get(night.standing.game, {}))
    # Whoever got up at the end of a round stays in sight with its result.
    moved = {event.player for event in night.last.events if isinstance(event, Seated) and night.last.results}
    names = [name for name, state in night.standing.seats.items() if state == "in" or name in moved]
    return Scene(
        replace(night.board, places=places),
        tuple((name, night.purses[name]) for name in names),
        pots,
        night.question.player if night.question and not night.last.results else "",
        thrown.action.values if isinstance(thrown.action, Roll) else (),
        thrown.die,
        events,
        panel.session.version,
        timeline.winners(night.last.events),
        {name: say(pot_name(name)) for name in pots},
        {**guest_names.emblems(night.standing, names), **emblems},
        night.standing.game,
        night.question.die if isinstance(night.question, Throw) else "",
    )

"""What a touch on the page itself means to each kind of dialog. The buttons can do all of it too."""

from display.screen.touch import Gesture, Part, Swipe, TouchSpot
from games.engine.question import Lay, Throw
from potboy.panel.attendant import Calling
from potboy.panel.dialogs import reckoning
from potboy.panel.dialogs.asking import Attributing
from potboy.panel.dialogs.playing import Playing
from potboy.panel.dialogs.seats import Bench, Gathering
from potboy.panel.dialogs.widgets import Listing, Pages, Turning
from potboy.panel.panel import Panel

CHOOSE, BY_HAND = 0, 2  # buttons


def touch(panel: Panel, gesture: Gesture, screen: int) -> None:
    """`screen` is what it was when the finger landed: a touch meant for an earlier one does nothing."""
    if screen != panel.ui.screen:
        return
    dialog, question = panel.ui.dialog, panel.ui.table.session.question
    panel.attendant.stir()
    with panel.guard():
        match dialog, gesture:
            case Calling(), _:
                panel.press(CHOOSE)
            case _, TouchSpot(Part.PAD, index):
                panel.press_pad(index)
            case Listing() as listing, Swipe(steps):
                listing.cursor = max(0, min(listing.cursor + steps, listing.size() - 1))
            case (Turning() | Pages()) as turning, Swipe(steps):
                turning.turn(steps if isinstance(turning, Turning) else 1 if steps > 0 else -1)
            case Listing() as listing, TouchSpot(Part.ITEM, index):
                listing.cursor = index
                panel.press(CHOOSE)
            case Attributing() as asking, TouchSpot(Part.ITEM, index):
                asking.cursor = index
                panel.press(CHOOSE)
            case Turning() as wheel, TouchSpot(Part.ITEM, index):
                if index == wheel.cursor:
                    panel.press(CHOOSE)
                else:
                    wheel.cursor = index % wheel.size()
            case Pages() as pages, TouchSpot():
                pages.turn(1)
            case Playing(), TouchSpot(Part.SEAT):
                reckoning.so_far(panel.ui)
            case Gathering() as bench, TouchSpot(Part.ITEM, index) if index == len(bench.standing.seats):
                panel.press(CHOOSE)
            case Bench() as bench, TouchSpot(Part.ITEM, index) if index < len(bench.standing.present):
                bench.seat_menu(bench.standing.present[index])
            case Playing(), TouchSpot() if isinstance(question, Throw | Lay) and not panel.referee.result_up:
                panel.press(BY_HAND)

"""The keeper's Mend: choose an input, say what it really was, see what that changes, and agree."""

from aiohttp import web

from games.engine.actions import SIDES, Answer, Call, Cards, Refused, Roll
from games.engine.question import Choice, Lay, Question, Throw
from games.engine.words import Text, phrase
from potboy.phones.host.commands import Desk, Mending
from potboy.phones.server.table_link import Busy
from potboy.phones.server.visit import UNCLEAR, Routes, Visit, form


async def _inputs(visit: Visit, problem: Text) -> web.Response:
    steps, version = await visit.table.ask(Desk.inputs)
    tonight = visit.table.view.tonight
    undo = tonight and tonight.last.player  # the last thing done is the first that is listed
    return visit.page("mend", problem=problem, steps=steps, version=version, undo=undo)


async def _undo(visit: Visit) -> web.Response:
    await visit.table.ask(Desk.undo, visit.number("version"))
    return visit.go_to("mend")


async def _entry(visit: Visit, problem: Text = "") -> web.Response:
    origin, insert = visit.number("origin"), visit.text("how") == "insert"
    past = await visit.table.ask(Desk.past, origin)
    question, action = past.question, past.step.action
    if question is None:
        raise Refused(phrase("that round can no longer be played again"))
    was = () if insert else action.values if isinstance(action, Roll | Cards) else (getattr(action, "name", ""),)
    return visit.page(
        "mend-entry",
        422 if problem else 200,
        problem,
        origin=origin,
        insert=insert,
        past=past,
        question=question,
        kind="throw" if isinstance(question, Throw) else "call" if isinstance(question, Choice) else "cards",
        was=was,
        sides=SIDES,
    )


def _answer(visit: Visit, question: Question | None) -> Answer:
    if isinstance(question, Throw):
        return Roll(tuple(visit.number(f"die{place}") for place in range(question.count)))
    if isinstance(question, Choice):
        return Call(visit.text("call"))
    if isinstance(question, Lay):
        ticked = [card for card in question.deck if card in visit.fields or card == visit.text("card")]
        cards = tuple(dict.fromkeys([*question.holding, *ticked]))
        return Cards(cards, recount=len(cards) != question.count)
    raise Refused(UNCLEAR)


async def _mending(visit: Visit) -> Mending:
    origin, how = visit.number("origin"), visit.text("how")
    if how == "strike":
        return Mending(origin, None, False)
    return Mending(origin, _answer(visit, (await visit.table.ask(Desk.past, origin)).question), how == "insert")


async def _preview(visit: Visit, problem: Text) -> web.Response:
    try:
        mended, version = await visit.table.ask(Desk.preview, await _mending(visit))
    except Busy:
        raise
    except Refused as refusal:
        return await _entry(visit, refusal.reason)
    lines = visit.words.mend_preview(mended)
    return visit.page("mend-preview", problem=problem, lines=lines, version=version)


async def _agree(visit: Visit) -> web.Response:
    """If play has gone on since the preview, the mend is refused and a fresh one is shown."""
    await visit.table.ask(Desk.mend, await _mending(visit), visit.number("version"))
    return visit.go_to("")


ROUTES: Routes = {
    **form("mend", _inputs, _undo),
    ("GET", "mend-entry"): _entry,
    **form("mend-preview", _preview, _agree),
}

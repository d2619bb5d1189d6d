"""The keeper's ways to put the night right: undo, mend, void the round and close the night."""

from aiohttp import web

from games.engine.actions import SIDES, Answer, Call, Cards, Refused, Roll
from games.engine.question import Choice, Lay, Question, Throw
from games.engine.words import Text
from potboy.phones.host.errands import Errands
from potboy.phones.server.table_link import Busy
from potboy.phones.server.visit import UNCLEAR, Routes, Visit, form
from potboy.play.commands import CloseNight, Command, MendInput, TakeBack, VoidRound


async def _inputs(visit: Visit, problem: Text) -> web.Response:
    steps, last, version = await visit.table.ask(Errands.inputs, visit.language)
    return visit.page("mend", problem=problem, steps=steps, last=last, version=version)


async def _undo(visit: Visit) -> web.Response:
    await visit.table.ask(Errands.act, TakeBack(), visit.number("version"))
    return visit.go_to("mend")


async def _entry(visit: Visit, problem: Text = "") -> web.Response:
    origin, insert = visit.number("origin"), visit.text("how") == "insert"
    past = await visit.table.ask(Errands.past, origin)
    question, action = past.question, past.step.action
    was = () if insert else action.values if isinstance(action, Roll | Cards) else (getattr(action, "name", ""),)
    return visit.page(
        "mend-entry",
        problem=problem,
        origin=origin,
        insert=insert,
        past=past,
        question=question,
        kind="throw" if isinstance(question, Throw) else "call" if isinstance(question, Choice) else "cards",
        was=was,
        sides=SIDES,
    )


def _answer(visit: Visit, question: Question) -> Answer:
    if isinstance(question, Throw):
        return Roll(tuple(visit.number(f"die{place}") for place in range(question.count)))
    if isinstance(question, Choice):
        return Call(visit.text("call"))
    if isinstance(question, Lay):
        ticked = [card for card in question.deck if card in visit.fields or card == visit.text("card")]
        cards = tuple(dict.fromkeys([*question.holding, *ticked]))
        return Cards(cards, recount=len(cards) != question.count)
    raise Refused(UNCLEAR)


async def _command(visit: Visit) -> Command:
    if (how := visit.text("how")) in ("void", "close"):
        return VoidRound() if how == "void" else CloseNight()
    origin = visit.number("origin")
    if how in ("strike", "swap"):
        return MendInput(origin, swap=how == "swap")
    return MendInput(origin, _answer(visit, (await visit.table.ask(Errands.past, origin)).question), how == "insert")


async def _preview(visit: Visit, problem: Text) -> web.Response:
    try:
        command = await _command(visit)
        lines, version = await visit.table.ask(Errands.preview, command, visit.language)
    except Busy:
        raise
    except Refused as refusal:
        response = await (_entry if visit.text("how") in ("change", "insert") else _inputs)(visit, refusal.reason)
        response.set_status(422)
        return response
    return visit.page("confirm", problem=problem, query=command.query, lines=lines, version=version)


async def _agree(visit: Visit) -> web.Response:
    """If play has gone on since the preview, nothing is done and a fresh one is shown."""
    await visit.table.ask(Errands.act, await _command(visit), visit.number("version"))
    return visit.go_to("")


ROUTES: Routes = {
    **form("mend", _inputs, _undo),
    ("GET", "mend-entry"): _entry,
    **form("mend-preview", _preview, _agree),
}

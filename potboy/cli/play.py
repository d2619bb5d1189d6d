"""`potboy play`."""

import json
from argparse import Namespace
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from games.engine import standing, words
from games.engine.actions import Cards, Open, Refused
from games.engine.events import Called
from games.engine.night import Night
from games.engine.question import Lay, Throw, WrongCount
from potboy.cli import common, script
from potboy.config.settings import Settings
from potboy.errors import UserError
from potboy.play.commands import ChooseGame, Command, TakeBack
from potboy.play.session import Session
from potboy.play.table import Table
from potboy.store import ledger
from potboy.store.journal import Journal
from potboy.text.wording import ENGLISH


def run(args: Namespace) -> int:
    games = common.all_games()
    game = common.game_named(games, args.game)
    settings = common.load_settings(args, games, f"rules.{game.key}")
    opening = common.opening(args, settings)
    stake = args.stake if args.stake is not None or args.script is None else 1  # a script means the same at every table
    choice = ChooseGame(game.key, stake, common.given_rules(args), (), opening, args.house, args.knock_out)
    choice.check(Table(Session(games, Journal()), settings))  # refuses bad terms before any file is touched
    if args.script is None:
        return _at_table(args, opening, choice, settings.wording)
    if args.camera:
        raise UserError("--camera and --script cannot be used together")
    if args.script != "-" and not Path(args.script).exists():
        raise UserError(f"{args.script}: no such file")
    with closing(Journal(args.journal)) as journal, ExitStack() as stack:
        session, lines = Session(games, journal), script.read(args.script)
        table = Table(session, settings)
        if args.phones:
            from potboy.phones.host.service import serving

            lines = stack.enter_context(serving(table, args.phones, lines))
        _take_up(table, args, opening, choice)
        _house_calls(table, args.json)
        _tell_of_the_journal(session)
        for line in lines:
            try:
                said = _play_line(table, line, args.taught)
            except WrongCount as refusal:
                raise UserError(f"{line.where}: {refusal} To count it, write `recount` in place of `cards`.") from None
            except (Refused, UserError) as refusal:
                codes = f" ({' '.join(line.input.values)})" if isinstance(line.input, Cards) else ""
                raise UserError(f"{line.where}: {refusal}{codes}") from None
            _tell_of_the_journal(session)
            if not args.json:
                common.announce(said)
            _house_calls(table, args.json)
        _report(session.night, args.json, settings.wording)
    return 0


def _house_calls(table: Table, quietly: bool) -> None:
    """A script has no line for them."""
    while table.session.night.awaits_the_house:
        events = table.session.call_for_the_house().events
        if not quietly:
            common.announce(table.words.transcript(event for event in events if not isinstance(event, Called)))


def _tell_of_the_journal(session: Session) -> None:
    for report in session.tend(0):
        common.complain(ENGLISH.report(report))


def _at_table(args: Namespace, opening: Open, choice: ChooseGame, language: words.Language) -> int:
    from potboy.app.loop import Loop
    from potboy.cli import table

    sessions = []

    def prepare(loop: Loop) -> None:
        _take_up(loop.table, args, opening, choice)
        loop.panel.refresh()  # it shows a night that has been taken up from the journal
        sessions.append(loop.table.session)

    table.run(args, prepare)
    _report(sessions[0].night, args.json, language)
    return 0


def _take_up(table: Table, args: Namespace, opening: Open, choice: ChooseGame) -> None:
    """Carries on an unfinished night of this game and these players, on its own terms unless others are given."""
    session, rules = table.session, common.given_rules(args)
    number = session.journal.unfinished_night(choice.game, opening.players)
    if number is None:
        choice.act(table)
        return
    session.resume(number)
    now = session.night.standing
    if (args.money or args.house) and opening.money != now.money:
        raise UserError(f"the journal's unfinished night is played with --money {now.money}, not {opening.money}")
    if (args.knock_out and not now.knock_out) or (args.house and not now.house):
        if not session.night.may_change_game:
            raise UserError("the journal is in the middle of a round on other terms: finish that first")
        replace(choice, opening=None, stake=args.stake, knock_out=args.knock_out or None).act(table)
    if args.buy_in not in (None, now.buy_in):
        raise UserError(f"the journal's unfinished night has a buy-in of {now.buy_in}, not {args.buy_in}")
    if args.stake not in (None, now.stake) or now.rules | rules != now.rules:
        if session.night.in_round:
            raise UserError(
                "the journal is in the middle of a round with another stake or house rules: finish that first"
            )
        ChooseGame(choice.game, args.stake, rules).act(table)


def _play_line(table: Table, line: script.ScriptLine, taught: Path | None) -> str:
    session, question, given = table.session, table.session.question, line.input
    if line.lettered and isinstance(question, Throw) and question.die != "dreidel":
        raise Refused(f"a {question.die} shows numbers, not a dreidel's letters")
    if isinstance(given, script.ScriptPhoto):
        return _play_photo(session, given.path, table.settings, taught)
    if (
        isinstance(given, Cards) and isinstance(question, Lay) and question.dealt
    ):  # the house's face-up card may go unsaid
        given = replace(given, values=(*(card for card in question.holding if card not in given.values), *given.values))
    said = table.words.transcript(given.act(table) if isinstance(given, Command) else session.take(given).events)
    return said if isinstance(given, TakeBack) else " ".join([said, *table.words.farewells(session.night)])


def _play_photo(session: Session, path: Path, settings: Settings, taught: Path | None) -> str:
    from potboy.cli.read import sure_values
    from potboy.play.judging import Accept, AskPlayers, ThrowAgain, judge
    from vision.reading import Reading, Request

    question = session.question
    if not isinstance(question, Throw | Lay):
        raise Refused(f"a photo cannot answer this: {question.prompt if question else session.night.waiting}")
    kind = settings.kind(question.die) if isinstance(question, Throw) else "cards"
    values = sure_values(path, kind, taught)
    if isinstance(question, Lay):
        # Earlier cards may be left lying in view. When nothing else is, the game refuses them as played twice.
        values = tuple(card for card in values if card not in question.seen or card in question.holding) or values
    verdict = judge(question, Reading(Request(kind, question.count), values))
    if isinstance(verdict, ThrowAgain):
        again = words.phrase("{value} is over {sides}: throw again.", value=verdict.value, sides=verdict.sides)
        return settings.wording.say(again)
    if isinstance(verdict, Accept) and isinstance(verdict.answer, Cards) and verdict.answer.recount:
        verdict = AskPlayers(None, _refusal_of(question, Cards(verdict.answer.values)))  # a script has every twist
    if isinstance(verdict, Accept):
        return settings.wording.keeping(session.night.standing.money).transcript(session.take(verdict.answer).events)
    why = verdict.refusal if isinstance(verdict, AskPlayers) else f"the game awaits 1 card from {question.player}"
    raise Refused(f"{path} shows {words.listed(values)}, but {why}")


def _refusal_of(question: Throw | Lay, answer: Cards) -> Refused | None:
    try:
        question.check(answer)
    except Refused as refusal:
        return refusal
    return None


def _report(night: Night, as_json: bool, language: words.Language) -> None:
    if as_json:
        print(json.dumps(ledger.summary(night.last, night.standing)))
        return
    purses = ", ".join(f"{name} {coins}" for name, coins in night.purses.items())
    pot, rounds = standing.total(night.pots), night.standing.rounds
    totals = words.phrase(
        "Purses: {purses}. Pot: {pot}. Rounds finished: {rounds}.", purses=purses, pot=pot, rounds=rounds
    )
    print(language.say(totals))
    if night.in_round and night.question:
        print(language.say(words.phrase("Next: {prompt}", prompt=night.question.prompt)))

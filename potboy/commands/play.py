"""`potboy play`."""

import json
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from games import standing, words
from games.actions import Action, Cards, Choose, Open, Refused, Roll
from games.night import Night, Step
from games.question import Lay, Throw, WrongCount
from potboy import ledger, script
from potboy.commands import common
from potboy.errors import UserError
from potboy.journal import Journal
from potboy.keeper import Keeper
from potboy.settings import Settings


def run(args: Namespace) -> int:
    games = common.all_games()
    settings = common.load_settings(args, games)
    opening, choice = common.opening(args), common.choice(args, common.game_named(games, args.game), settings)
    Night.open(games, opening).apply(choice)  # refuses bad terms before any file is touched
    if args.script is None:
        return _at_table(args, opening, choice)
    if args.camera:
        raise UserError("--camera and --script cannot be used together")
    if args.script != "-" and not Path(args.script).exists():
        raise UserError(f"{args.script}: no such file")
    with closing(Journal(args.journal)) as journal:
        keeper = Keeper(games, journal)
        _take_up(keeper, args, opening, choice)
        for line in script.read(args.script):
            try:
                said = _play_line(keeper, line, settings, args.taught)
            except WrongCount as refusal:
                raise UserError(f"{line.where}: {refusal} To count it, write `recount` in place of `cards`.") from None
            except (Refused, UserError) as refusal:
                raise UserError(f"{line.where}: {refusal}") from None
            if not args.json:
                print(settings.in_coin(said), flush=True)
        _report(keeper.current, args.json)
    return 0


def _at_table(args: Namespace, opening: Open, choice: Choose) -> int:
    from potboy.commands import table as command
    from potboy.table import Table

    keepers = []

    def prepare(table: Table) -> None:
        _take_up(table.keeper, args, opening, choice)
        keepers.append(table.keeper)
        table.go_home()

    command.run(args, prepare)
    _report(keepers[0].current, args.json)
    return 0


def _take_up(keeper: Keeper, args: Namespace, opening: Open, choice: Choose) -> None:
    """Carries on an unfinished night of this game and these players, on its own terms unless others are given."""
    number = keeper.journal.unfinished_night(choice.game, opening.players)
    if number is None:
        keeper.open(opening, choice)
        return
    keeper.resume(number)
    now = keeper.current.standing
    if args.buy_in not in (None, now.buy_in):
        raise UserError(f"the journal's unfinished night has a buy-in of {now.buy_in}, not {args.buy_in}")
    given = {
        name: value
        for name, value in choice.rules.items()
        if any(r.partition("=")[0].strip() == name for r in args.rule)
    }
    choice = replace(choice, stake=now.stake if args.stake is None else args.stake, rules=now.rules | given)
    if (choice.stake, choice.rules) != (now.stake, now.rules):
        if keeper.current.in_round:
            raise UserError(
                "the journal is in the middle of a round with another stake or house rules: finish that first"
            )
        keeper.apply(choice)


def _play_line(keeper: Keeper, line: script.Line, settings: Settings, taught: Path | None) -> str:
    question = keeper.current.question
    if isinstance(line.input, script.Undo):
        return f"Taken back: {ledger.told(keeper.undo().step)}."
    if line.lettered and isinstance(question, Throw) and question.die != "dreidel":
        raise Refused(f"a {question.die} shows numbers, not a dreidel's letters")
    action: Action
    if isinstance(line.input, script.Photo):
        from potboy.commands.read import sure_values

        if isinstance(question, Throw):
            action = Roll(tuple(map(int, sure_values(line.input.path, settings.kind(question.die), taught))))
            if question.die == "d13" and settings.d13 != "d13" and len(action.values) == 1 and action.values[0] > 13:
                return f"{action.values[0]} is over 13: throw again."
        elif isinstance(question, Lay):
            seen = tuple(map(str, sure_values(line.input.path, "cards", taught)))
            # Earlier cards may be left lying in view. When nothing else is, the game refuses them as played twice.
            action = Cards(tuple(c for c in seen if c not in question.seen or c in question.holding) or seen)
        else:
            raise Refused(f"a photo cannot answer this: {question.prompt if question else keeper.current.waiting}")
        try:
            return _told(keeper.apply(action).step)
        except Refused as refusal:
            raise Refused(f"{line.input.path} shows {words.listed(action.values)}, but {refusal}") from None
    return _told(keeper.apply(line.input).step)


def _told(step: Step) -> str:
    return " ".join([ledger.told(step) + ".", *(step.said if step.player else ())])


def _report(night: Night, as_json: bool) -> None:
    if as_json:
        print(json.dumps(ledger.summary(night.steps[-1], night.standing)))
        return
    purses = ", ".join(f"{name} {coins}" for name, coins in night.purses.items())
    print(f"Purses: {purses}. Pot: {standing.total(night.pots)}. Rounds finished: {night.standing.rounds}.")
    if night.in_round and night.question:
        print(f"Next: {night.question.prompt}")

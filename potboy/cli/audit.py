"""`potboy audit`."""

import json
from argparse import Namespace

from games.engine import fairness
from games.engine.actions import SIDES, Refused, Roll, faces
from games.engine.question import check_face
from potboy.cli import common, script
from potboy.errors import UserError
from potboy.play.commands import TakeBack

WIDTH = 50


def _script_counts(name: str, die: str) -> list[int]:
    """Calls and cards are passed over, but an `undo` may take one back."""
    inputs: list[tuple[int, ...]] = []
    for line in script.read(name):
        try:
            if isinstance(line.input, TakeBack):
                if not inputs:
                    raise UserError("there is nothing to undo")
                inputs.pop()
                continue
            values = line.input.values if isinstance(line.input, Roll) else ()
            if isinstance(line.input, script.ScriptPhoto):
                from potboy.cli.read import sure_values

                values = tuple(map(int, sure_values(line.input.path, die, None)))
            if line.lettered and SIDES[die] != 4:
                raise UserError(f"a {die} shows numbers, not a dreidel's letters")
            for value in values:
                check_face(die, value)
            inputs.append(values)
        except (Refused, UserError) as error:
            raise UserError(f"{line.where}: {error}") from None
    return [sum(values.count(face) for values in inputs) for face in range(1, SIDES[die] + 1)]


def run(args: Namespace) -> int:
    if args.script and (args.changed or args.journal):
        raise UserError("a script cannot be used with --changed or --journal")
    if args.script:
        counts = _script_counts(args.script, args.die)
    else:
        with common.journal(args, write=args.changed) as journal:
            if args.changed:
                journal.change_die(args.die)
            counts = journal.counts(args.die)
    audit = fairness.audit(counts, faces(args.die))
    if args.json:
        print(json.dumps({"throws": sum(counts), "counts": counts, "dodgy": audit.dodgy}))
        return 0
    scale = WIDTH / max(*counts, audit.band[1], 1)
    print(
        f"{args.die}: {sum(counts)} throws. "
        f"A fair die's counts stay between the bars, from {audit.band[0]} to {audit.band[1]}."
    )
    for face, count in zip(audit.faces, counts, strict=True):
        bar = list(("#" * round(count * scale)).ljust(WIDTH + 1))
        for edge in audit.band:
            bar[round(edge * scale)] = "|"
        print(f"{face!s:>5} {count:7} {''.join(bar).rstrip()}")
    print(f"{audit.verdict} {audit.wanting}".rstrip())
    return 0

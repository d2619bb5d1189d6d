"""The commands and their flags."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from games.engine.actions import MONEY, SIDES
from potboy import __version__
from potboy.errors import UserError
from potboy.text import languages
from vision.labels import KINDS


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)  # or a new flag could change what an old abbreviation means

    def error(self, message: str) -> NoReturn:
        raise UserError(message)


def _between(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"takes a whole number from {least} to {most}, not {text}")
        return int(text)

    return number


def _address(text: str) -> tuple[str, int]:
    host, _, port = text.rpartition(":")
    if not (host.strip("[]") and port.isdecimal() and len(port) <= 5 and int(port) < 65536):
        raise argparse.ArgumentTypeError(f"takes HOST:PORT, such as 0.0.0.0:8021, not {text}")
    return host.strip("[]"), int(port)


FLAGS: dict[str, dict[str, Any]] = {
    "--json": {"action": "store_true", "help": "print JSON"},
    "--camera": {
        "metavar": "SOURCE",
        "help": "picamera, a webcam's number or device, a video, a folder of frames, or none",
    },
    "--journal": {"type": Path, "metavar": "FILE", "help": "in place of the journal in the data folder"},
    "--settings": {"type": Path, "metavar": "FILE", "help": "in place of the settings in the data folder"},
    "--language": {"choices": languages.codes(), "type": str.lower, "help": "in place of the table's language"},
    "--phones": {"type": _address, "metavar": "HOST:PORT", "help": "serve phones here, and print their two links"},
    "--taught": {"type": Path, "metavar": "FILE", "help": "a file of taught dice and cards"},
    "--stake": {"type": int, "metavar": "N", "help": "coins a stake (1)"},
    "--rule": {"action": "append", "default": [], "metavar": "NAME=VALUE", "help": "a house rule; may be repeated"},
    "--seed": {"type": int, "metavar": "N", "help": "for the same throws and cards each time"},
}
SHARED = ("--camera", "--journal", "--settings")
EARLY = (*SHARED, "--language", "--phones")  # these may also come before the command
KIND: dict[str, Any] = {"choices": KINDS, "type": str.lower, "metavar": "KIND", "help": ", ".join(KINDS)}


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="potboy", description="Keeps tavern games. With no command it runs the table.")
    top.add_argument("--version", action="version", version=f"potboy {__version__}")
    for flag in EARLY:
        top.add_argument(flag, **FLAGS[flag])
    commands = top.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str, *flags: str) -> Callable[..., object]:
        sub = commands.add_parser(name, help=summary, description=summary)
        for flag in flags:
            sub.add_argument(flag, **(FLAGS[flag] | {"default": argparse.SUPPRESS} if flag in EARLY else FLAGS[flag]))
        return sub.add_argument

    add = command("demo", "a night with no hardware", "--seed", "--language", "--phones")
    add("game", nargs="?", default="blackjack")
    add("--auto", action="store_true", help="make the calls too, and stop after a round")
    add("--screenshots", type=Path, metavar="DIR", help="save a PNG after every input")
    add = command("play", "one game", "--stake", "--rule", "--json", "--taught", *EARLY)
    add("game")
    add("--players", required=True, metavar="ANN,BOB", help="clockwise, the dealer first")
    add("--buy-in", type=int, metavar="N", help="coins that each purse starts with (0, or 10 chips)")
    add("--money", choices=MONEY, type=str.lower, help="how it is kept (slate)")
    add("--house", type=_between(0, 9), default=0, metavar="N", help="seats that the table plays; it implies chips")
    add("--knock-out", action="store_true", help="play two at a time, until one is champion")
    add("--script", metavar="FILE", help="take inputs from a script, or - for standard input; opens no screen")
    add = command("read", "read stills", "--json", "--taught")
    add("--expect", required=True, **KIND)
    add("--annotate", type=Path, metavar="DIR", help="save each picture with its reading drawn on")
    add("images", nargs="+", metavar="IMAGE")
    add = command("watch", "print each throw or newly laid card once", "--json", "--taught", "--settings")
    add("--expect", required=True, **KIND)
    add("--count", type=_between(1, 20), default=1, metavar="N", help="dice a throw, or cards a hand (1)")
    add("source", metavar="SOURCE")
    add = command("teach", "learn a set of dice or a deck", "--taught", *SHARED)
    add("--expect", **KIND)
    add("--list", action="store_true", help="say what has been taught")
    add("--forget", nargs="?", const="", metavar="VALUE", help="forget this kind, or one value of it")
    add("folder", nargs="?", type=Path, metavar="FOLDER", help="holds <value>/*.jpg; without it, teach at the camera")
    add = command("ledger", "purses, results and who pays whom", "--json", "--journal", "--settings", "--language")
    add("--csv", action="store_true", help="print CSV")
    add("--detail", action="store_true", help="with --json, add payments, results and corrections")
    add("--night", type=_between(1, 10**12), metavar="N", help="an earlier night, counted from 1")
    add = command(
        "league", "every night's players, best winnings first", "--json", "--journal", "--settings", "--language"
    )
    add("--csv", action="store_true", help="print CSV")
    add("--detail", action="store_true", help="add the nights, and with --json every figure by game")
    add("--strike", type=_between(1, 10**12), metavar="N", help="leave this night out from now on")
    add("--season", type=_between(1, 10**6), metavar="N", help="only this season, counted from 1")
    add("--new-season", action="store_true", help="start one, with the next night")
    add("--unstrike", type=_between(1, 10**12), metavar="N", help="count it again")
    add = command("audit", "is this die fair?", "--json", "--journal")
    add("--die", required=True, choices=list(SIDES), type=str.lower, metavar="KIND", help=", ".join(SIDES))
    add("--changed", action="store_true", help="the table has a new die: start its count again")
    add("script", nargs="?", metavar="SCRIPT", help="or - for standard input; without it, the journal's throws")
    add = command(
        "simulate",
        "play many rounds, to see how a game treats each seat",
        "--stake",
        "--rule",
        "--seed",
        "--json",
        "--settings",
    )
    add("game")
    add("--players", metavar="N", help="how many (4, where the game allows), or their names")
    add("--rounds", type=_between(1, 10_000_000), default=2000, metavar="N", help="(2000)")
    add = command("rules", "the games, or one game's rules", "--settings", "--language")
    add("game", nargs="?")
    add("--pdf", type=Path, metavar="FILE", help="make sheets to print")
    add("--paper", choices=("a4", "letter"), type=str.lower, help="in place of the table's paper")
    command("doctor", "check each part of the table", *SHARED)
    command("record", "run the table, saving its frames and presses", *EARLY)("record", type=Path, metavar="FOLDER")
    add = command("replay", "play a recording back", "--json")
    add("--reread", action="store_true", help="let today's reader overrule the readings that were taken unasked")
    add("folder", type=Path, metavar="FOLDER")
    return top

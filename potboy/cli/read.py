"""`potboy read`."""

import json
import time
from argparse import Namespace
from functools import cache, partial
from pathlib import Path

from potboy.cli.common import announce, complain
from potboy.errors import UserError
from potboy.text import wording
from vision import images, samples
from vision.detect import nets, stills
from vision.detect.taught import Taught
from vision.errors import BadImage
from vision.reading import Reading, Value


@cache
def taught_from(path: Path | None) -> Taught | None:
    return Taught(samples.load(path)) if path else None


def shown(reading: Reading) -> str:
    values = " ".join(map(str, reading.values)) or "nothing"
    return values if reading.sure else f"unsure, best guess {values}. {wording.doubt(reading)}"


def sure_values(path: Path, kind: str, taught: Path | None) -> tuple[Value, ...]:
    try:
        reading = stills.read(images.load(path), kind, taught_from(taught))
    except BadImage as error:
        raise UserError(str(error)) from None
    if not (reading.sure and reading.values):
        raise UserError(f"{path}: {str(wording.doubt(reading)) if reading.sure else shown(reading)}")
    return reading.values


def run(args: Namespace) -> int:
    """A bad file gets its one line, and the rest are still read."""
    taught, status, written = taught_from(args.taught), 0, set[Path]()
    own = ("card_finder", "index_reader") if args.expect == "cards" else ("dice_finder", "pointer", "mark_reader")
    for network in (*own, "inspector"):
        nets.load(network)
    if taught:
        taught.prepare(args.expect)
    if args.annotate:
        args.annotate.mkdir(parents=True, exist_ok=True)
    say = (
        announce if args.annotate else partial(print, flush=True)
    )  # pictures are written though nobody reads the lines
    inputs = {Path(name).resolve() for name in args.images}
    for name in args.images:
        try:
            image = images.load(Path(name))
        except BadImage as error:
            complain(error)
            status = 2
            continue
        started = time.perf_counter()
        reading = stills.read(image, args.expect, taught)
        ms = round((time.perf_counter() - started) * 1000, 1)
        say(
            json.dumps({"file": name, "values": reading.values, "sure": reading.sure, "ms": ms})
            if args.json
            else f"{name}: {shown(reading)}"
        )
        if args.annotate:
            target = args.annotate / f"{Path(name).stem}.png"
            while target in written or target.resolve() in inputs:  # never over a photo, or over another's picture
                target = target.with_stem(target.stem + "-read")
            written.add(target)
            target.write_bytes(images.encode(stills.annotated(image, reading), ".png"))
    return status

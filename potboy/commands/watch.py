"""`potboy watch`."""

import json
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from hardware import cameras
from hardware.recordings import Folder
from hardware.source import Source
from potboy.commands import common
from potboy.commands.read import shown, taught_from
from potboy.eye import watcher_for
from potboy.settings import Settings
from vision import images
from vision.reading import Reading
from vision.watcher import Want


def _source(args: Namespace) -> Source:
    folder = Path(args.source)
    if (folder / "log.jsonl").is_file():
        from potboy import recording

        return Folder(
            folder, images.load, [(line["frame"], line["t"]) for line in recording.lines(folder) if "frame" in line]
        )
    settings = common.load_settings(args, common.all_games()) if cameras.is_live(args.source) else Settings()
    return cameras.open_source(args.source, images.load, settings.width, settings.mains)


def run(args: Namespace) -> int:
    watcher = watcher_for(Want(args.expect, args.count), taught_from(args.taught))
    with closing(_source(args)) as source:
        while frame := source.read():
            reading = watcher.feed(frame.image, frame.t)
            if reading is None:
                continue
            one_each = args.expect == "cards" and args.count == 1 and len(reading.values) > 1
            for event in [Reading((v,), reading.sure, reading.note) for v in reading.values] if one_each else [reading]:
                note = {"note": event.note} if event.note else {}
                print(
                    json.dumps({"t": round(frame.t, 2), "values": event.values, "sure": event.sure, **note})
                    if args.json
                    else f"{frame.t:.2f} s: {shown(event)}",
                    flush=True,
                )
    return 0

"""`potboy watch`."""

import json
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from hardware import cameras
from hardware.recordings import Folder
from hardware.source import Source
from potboy.cli import common
from potboy.cli.read import shown, taught_from
from potboy.config.settings import V_MEANS, Settings
from potboy.text import wording
from vision import images
from vision.detect.reader import Reader
from vision.reading import Reading, Request
from vision.watch import Watcher


def _source(args: Namespace, settings: Settings) -> Source:
    folder = Path(args.source)
    if (folder / "log.jsonl").is_file():
        from potboy.recording import entries

        shots = [entry for entry in entries.read(folder, common.complain).entries if isinstance(entry, entries.Shot)]
        return Folder(folder, images.load, [(shot.file, shot.t) for shot in shots])
    return cameras.open_source(args.source, images.load, settings.width, settings.mains)


def run(args: Namespace) -> int:
    settings = common.load_settings(args, common.all_games(), "camera") if cameras.is_live(args.source) else Settings()
    reader = Reader(taught_from(args.taught), v_means=V_MEANS[settings.v])
    watcher = Watcher(Request(args.expect, args.count), reader)
    with closing(_source(args, settings)) as source:
        t = 0.0
        while frame := source.read():
            t = frame.t
            _print(watcher.feed(cameras.flipped(frame.image, settings.flip), t), t, args)
        _print(watcher.finish(), t, args)
    return 0


def _print(readings: list[Reading], t: float, args: Namespace) -> None:
    for reading in readings:
        one_each = args.expect == "cards" and args.count == 1 and len(reading.values) > 1
        for event in [replace(reading, values=(v,)) for v in reading.values] if one_each else [reading]:
            print(_line(event, t, args.json), flush=True)


def _line(reading: Reading, t: float, as_json: bool) -> str:
    if not as_json:
        return f"{t:.2f} s: {shown(reading)}"
    note = {} if reading.sure else {"note": str(wording.doubt(reading))}
    event = {"t": round(t, 2), "values": reading.values, "sure": reading.sure, **note}
    if reading.request.kind == "cards":
        bearings = (one.bearing for one in reading.detections if one.value in reading.values)
        event["from"] = next((bearing for bearing in bearings if bearing is not None), None)
    return json.dumps(event)

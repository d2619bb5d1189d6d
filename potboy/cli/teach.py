"""`potboy teach`."""

from argparse import Namespace
from collections import Counter
from pathlib import Path

from games.engine import words
from potboy.cli import script
from potboy.cli.common import complain
from potboy.config import paths
from potboy.errors import UserError
from potboy.store.sample_file import SampleFile
from vision import images
from vision.detect import teaching
from vision.detect.taught import Taught
from vision.labels import values_of
from vision.reading import Value

MOST_PICTURES = 2000
LITTER = ("thumbs.db", "desktop.ini")  # what a file manager leaves in a folder of photos


def run(args: Namespace) -> int:
    args.taught = args.taught or paths.taught()
    file = SampleFile(args.taught)
    taught = Taught(file.samples)
    if args.list:
        return _list(taught, args.expect)
    if not args.expect:
        raise UserError("teach needs --expect KIND")
    if args.forget is not None:
        value = _value(args.expect, args.forget) if args.forget else None
        gone = [s for s in taught.samples if s.kind == args.expect and value in (None, s.value)]
        taught.forget(gone)
        copy = file.keep_a_copy() if gone else None
        if gone:
            file.merge(taught.samples)
        print(
            f"Forgot {words.count(len(gone), 'picture')}." + (f" The file as it was is kept as {copy}." if copy else "")
        )
        return 0
    return _from_folder(taught, file, args.expect, args.folder) if args.folder else _at_camera(args)


def _list(taught: Taught, only: str | None) -> int:
    chosen = [sample for sample in taught.samples if only in (None, sample.kind)]
    for kind in dict.fromkeys(sample.kind for sample in chosen):
        counts = Counter(sample.value for sample in chosen if sample.kind == kind)
        in_play = sum(sample.kind == kind and sample.source == "play" for sample in chosen)
        print(
            f"{kind}: {words.count(counts.total(), 'picture')}, {in_play} from play: "
            + ", ".join(f"{value} ({counts[value]})" for value in values_of(kind) if value in counts)
        )
    if not chosen:
        print("Nothing has been taught.")
    return 0


def _value(kind: str, name: str) -> Value:
    value = script.card(name) if kind == "cards" else script.face(name)
    if value not in values_of(kind) or (name.isalpha() and kind not in ("cards", "dreidel")):
        raise UserError(f"a {kind} has no {name}")
    return value


def _from_folder(taught: Taught, file: SampleFile, kind: str, folder: Path) -> int:
    if not folder.is_dir():
        raise UserError(f"{folder}: no such folder")
    pictures = []
    for face in sorted(p for p in folder.iterdir() if p.is_dir() and not p.name.startswith((".", "__"))):
        try:
            value = _value(kind, face.name)
        except UserError as error:
            raise UserError(f"{face}: {error}") from None
        for path in sorted(p for p in face.iterdir() if not p.name.startswith(".") and p.name.lower() not in LITTER):
            if path.suffix.lower() in images.SUFFIXES:
                pictures.append((value, path))
            else:
                complain(f"{path}: skipped, since it is not a JPEG, PNG, BMP, WebP or TIFF image")
    if not 0 < len(pictures) <= MOST_PICTURES:
        raise UserError(
            f"{folder}: teaching takes 1 to {MOST_PICTURES} pictures, as FOLDER/<value>/*.jpg, not {len(pictures)}"
        )
    thing, learnt = "card" if kind == "cards" else "die with one face plainly on top", []
    for value, picture in pictures:
        if teaching.teach(taught, kind, value, images.load(picture)):
            learnt.append(value)
        else:
            complain(f"{picture}: skipped, since no {thing} can be found in it")
    if not learnt:
        raise UserError(f"{folder}: no {thing} can be found in any picture")
    known = {sample.value for sample in file.merge(taught.samples) if sample.kind == kind}
    missing = [value for value in values_of(kind) if value not in known]
    print(
        f"Learnt {words.count(len(set(learnt)), 'face')} from {words.count(len(learnt), 'picture')}, into {file.path}."
        + (f" Not yet taught: {words.listed(missing)}." if missing else "")
    )
    return 0


def _at_camera(args: Namespace) -> int:
    from potboy.cli import table as command

    return command.run(args, lambda loop: loop.panel.menus.teach(args.expect))

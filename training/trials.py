"""Puts the reader's questions to pictures whose answers are known, for training.calibrate."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from training.photos import Photo
from training.render import clutter, glyphs, textures
from training.render.camera import photograph
from training.render.card_scenes import CardStudio
from training.render.cards import Deck, Style
from training.render.dice import Die
from training.render.dice_scenes import LABELS_A_SHAPE
from training.render.lookalikes import CrowdStudio
from training.render.rigs import Rig, value_of
from training.render.scenes import DECOY, FACE, INDEX, Specimen, encode
from vision import crops
from vision.detect import cards, dice, indices, likeness, marks, pointing
from vision.detect.calibration import Clues
from vision.detect.finder import Spot
from vision.detect.likeness import Appearance
from vision.detect.pose import CameraPose
from vision.detect.taught import mark_patch
from vision.labels import CARDS, DICE, DIE_SPAN, MEANINGS, NO_MARK, RANKS, SHAPES, SIGNS, SUITS, Array
from vision.reading import Doubt

Trial = tuple[str, Clues, bool]  # a question, the clues, and the true answer
Looks = list[tuple[int, Appearance]]  # each with the number of the face that it shows
INDEX_CLUES = ("heat", "index", "on a face", "seconded", "odd size", "amid a card", "small")
CARD_CLUES = ("best", "own", "seconded", "small", "odd size")
HIDDEN_CLUES = ("presence", "named", "other end", "odd size", "amid a card")
LEGIBLE = 20  # pixels of an index
SIGHT_CLUES = ("heat", "die", "inspected", "odd size")
KIND_CLUES, VALUE_CLUES, NUMERAL_CLUES = ("shape",), ("best", "small"), ("best", "glare", "6 or 9", "prism")
KIND_OF = {"tetra": "d4", "arch": "d4", "ball": "d13", "prism": "d13"}


def _only(clues: Clues, names: tuple[str, ...]) -> Clues:
    return {name: clues[name] for name in names}


def _at(things: Array, spot: Spot, reach: float) -> Array | None:
    """The row of `things` that lies where the spot does, and is about its size."""
    away = np.hypot(things[:, 1] - spot.x, things[:, 2] - spot.y) / things[:, 3]
    away[abs(np.log(things[:, 3] / spot.size)) > 0.45] = np.inf
    return things[away.argmin()] if len(things) and away.min() < reach else None


def _mirrored(scene: Specimen) -> Specimen:
    image, things = scene.image()[:, ::-1], scene.things.copy()
    things[:, 1], things[:, 4] = image.shape[1] - 1 - things[:, 1], -things[:, 4]
    return Specimen(encode(image), things)


def _with_a_logo(rng: Generator, scene: Specimen) -> Specimen:
    """A box or a mat may bear a perfect index, which only its size tells from a card's."""
    plain = scene.things[(scene.things[:, 0] == INDEX) & (scene.things[:, 6] == 1) & (scene.things[:, 3] > LEGIBLE)]
    if len(plain) < 3:
        return scene
    (_, x, y, size, turn, _, _), image, zoom = plain[0], scene.image(), rng.uniform(1.8, 2.4)
    logo = crops.cut(image, x, y, zoom, (int(size * zoom * 0.8), int(size * zoom * 1.3)), turn)[0]
    wide = cv2.copyMakeBorder(image, 0, 0, 0, logo.shape[1] + 40, cv2.BORDER_CONSTANT, value=cv2.mean(image))
    wide[20 : 20 + len(logo), -20 - logo.shape[1] : -20] = logo[: len(wide) - 20]
    return Specimen(encode(wide), scene.things)


def _card_tables(rng: Generator) -> list[Specimen]:
    studio = CardStudio(rng, [], held_out=True)
    scenes = [studio.table(448, rng.uniform(125, 300)) for _ in range(260)]
    scenes[::12] = map(_mirrored, scenes[::12])
    scenes[1::6] = (_with_a_logo(rng, scene) for scene in scenes[1::6])
    return scenes


def _corners(image: Array) -> tuple[list[cards.Corner], list[Spot]]:
    spots, faces = indices.search(image)
    return cards.corners(indices.read(image, spots), faces, "J"), faces


def _name(index: Array) -> str:
    sign, suit = divmod(int(index[5]), len(SUITS))
    return (MEANINGS | {"V": "J"}).get(SIGNS[sign], "?") + SUITS[suit]


def _rendered_cards(scene: Specimen) -> Iterator[Trial]:
    corners, faces = _corners(scene.image())
    for corner in corners:
        true = _at(scene.things[scene.things[:, 0] == INDEX], corner.index.spot, 0.35)
        if true is None or not (
            0.6 < true[6] < 0.85 or true[3] < LEGIBLE
        ):  # one partly covered, or tiny, counts neither way
            yield "is an index", _only(corner.clues, INDEX_CLUES), true is not None and true[6] > 0.6
        if true is not None and (true[6] > 0.6 or corner.index.is_index > 0.5):
            yield "is that card", _only(corner.clues, CARD_CLUES), CARDS[corner.chances.argmax()] == _name(true)
    named = cards.summarise(cards.detect(corners)).values
    for number, clues in cards.loose_ends(corners).items():
        true = _at(scene.things[scene.things[:, 0] == INDEX], corners[number].index.spot, 0.35)
        if true is None or true[3] > LEGIBLE:
            yield (
                "hides a card",
                _only(clues, HIDDEN_CLUES),
                true is not None and true[6] > 0.85 and _name(true) not in named,
            )
    for face, clues in cards.unread_faces(scene.image(), faces, cards.detect(corners)):
        true = _at(scene.things[scene.things[:, 0] == FACE], face, 0.15)
        if true is None or true[6] > 0.7:
            yield "is an unread card", clues, true is not None


def _real_cards(image: Array, photo: Photo) -> Iterator[Trial]:
    """A label gives no places. A corner that names a listed card is an index; once all are named, no other is."""
    corners, faces = _corners(image)
    detections = cards.detect(corners)
    missed = set(photo.values) - set(cards.summarise(detections).values) if photo.expect == "cards" else set()
    whole = not missed
    for corner in corners:
        listed = CARDS[corner.chances.argmax()] in photo.values and corner.clues["odd size"] < 0.5  # pips can spell one
        seen = corner.index.is_index > 0.5
        if (listed and seen) or (whole and not listed and not corner.ends):
            yield "is an index", _only(corner.clues, INDEX_CLUES), listed
        if photo.expect == "cards" and seen and corner.clues["odd size"] < 0.5:
            yield "is that card", _only(corner.clues, CARD_CLUES), listed
    for number, clues in cards.loose_ends(corners).items():
        hides = corners[number].chances[[CARDS.index(str(card)) for card in missed]].max(initial=0) > 0.3
        if whole or (hides and len(missed) < 3):  # among many cards that are missed, a wild guess may hit one
            yield "hides a card", _only(clues, HIDDEN_CLUES), bool(hides)
    if whole:
        yield from (("is an unread card", c, False) for _, c in cards.unread_faces(image, faces, detections))


def _dice_tables(rng: Generator) -> list[Specimen]:
    studio, scenes = CrowdStudio(rng, [], held_out=True), []

    def table() -> Specimen:
        return studio.table(352, rng.uniform(40, 115), most=4)

    for number in range(420):
        studio.close_up()  # which brings new dice
        scene = studio.likes() if number % 5 < 2 else studio.crowd() if number % 5 == 2 else table()
        scene.things = scene.things[scene.things[:, 0] != DECOY]
        scenes.append(_mirrored(scene) if number % 12 == 0 else scene)
    return scenes


def _presence(die: dice.DieReading, truth: bool) -> Iterator[Trial]:
    yield "looks like a die", _only(die.clues, SIGHT_CLUES), truth
    yield "is a die", _only(die.clues, (*SIGHT_CLUES, "marked")), truth


def _value(die: dice.DieReading, truth: bool) -> Trial:
    if die.sighting.shape in dice.ROUND:
        return "is that numeral", _only(die.clues, NUMERAL_CLUES), truth
    return "is that value", _only(die.clues, VALUE_CLUES), truth


def _rendered_dice(scene: Specimen) -> Iterator[Trial]:
    image, pose = scene.image(), CameraPose()
    found = dice.sight_dice(image)
    for number, sighting in enumerate(found):
        true = _at(scene.things, sighting.spot, 0.3)
        seen = dice.read_die(sighting, "d6", image.shape, pose, others=found)
        # Renders are full of dice that are runic or past reading. Those would teach that a mark is no sign of a die.
        if true is None or (true[6] == 1 and (seen.clues["marked"] > 1 or sighting.odds > 4)):
            yield from _presence(seen, true is not None)
        if true is None:
            continue
        shape, mark = SHAPES[int(true[5]) // LABELS_A_SHAPE], min(int(true[5]) % LABELS_A_SHAPE, NO_MARK)
        kind = KIND_OF.get(shape, shape)
        for asked in (kind, list(DICE)[int(true[1]) % len(DICE)])[: 1 + (number == 0)] if kind in DICE else ():
            die = dice.read_die(sighting, asked, image.shape, pose)
            yield "is that kind", _only(die.clues, KIND_CLUES), shape in dice.FITS[asked]
            # A table's sprites are seen from all sides at once, so which face of a round die is on top cannot be known.
            if (
                asked == kind
                and shape not in dice.ROUND
                and die.settled
                and dice.detection(die, image.shape).doubt is not Doubt.CUT_OFF
            ):
                yield (
                    "is that value",
                    _only(die.clues, VALUE_CLUES),
                    bool(marks.meaning(kind)[mark, die.chances.argmax()]),
                )


def _reflection(rng: Generator, frame: Array, sighting: pointing.Sighting) -> Array:
    """A lamp burns out a part of the mark that faces the lens."""
    spot, mark = sighting.spot, sighting.marks[np.linalg.norm(sighting.normals, axis=1).argmin()]
    at = (mark - pointing.MIDDLE) * spot.size / DIE_SPAN + (spot.x, spot.y) + rng.normal(0, spot.size / 14, 2)
    axes = (spot.size * rng.uniform((0.05, 0.1), (0.11, 0.2))).astype(int).tolist()
    return cv2.ellipse(
        frame, at.astype(int).tolist(), axes, rng.uniform(0, 180), 0, 360, (255, 255, 255), -1, cv2.LINE_AA
    )


def rig_throws(rng: Generator) -> Iterator[Trial]:
    """Round dice and dreidels anywhere under a fixed camera, which learns its pose as it goes."""
    for number in range(60):
        rig, pose = Rig(rng, rng.uniform(0, 20)), CameraPose()
        for step in range(40):
            shape = ("ball", "prism", "d20", "prism", "ball", "prism", "d20", "dreidel")[(number + step) % 8]
            made = Die(rng, shape, held_out=True, plain=step % 5 > 0)
            face, at, kind = int(rng.integers(len(made.names))), rig.anywhere(), KIND_OF.get(shape, shape)
            frame, _ = rig.throw(made, face, at, glare=step % 5 == 0)
            spots = pointing.centre(frame, [Spot(at[0], at[1], 125, 0, 1)])
            for sighting in pointing.sight(frame, spots, brisk=True) if step % 7 == 6 else ():
                _reflection(rng, frame, sighting)
            for sighting in pointing.sight(frame, spots, brisk=True):
                die = dice.read_die(sighting, kind, frame.shape, pose, brisk=True)
                yield _value(die, die.chances.argmax() + 1 == value_of(made, face))
                if die.throw:
                    pose.learn(die.throw)


def _real_dice(image: Array, photo: Photo) -> Iterator[Trial]:
    """A photo's label gives no places. The likeliest sightings are its dice, if they read as labelled or it has one."""
    count, kind = len(photo.values) * (photo.expect != "cards"), photo.expect if photo.expect in DICE else "d20"
    read = dice.read_all(image, kind, CameraPose())
    values = [int(die.chances.argmax()) + 1 for die in read[:count]]
    if photo.expect == "d10" or (count > 1 and sorted(values) != sorted(photo.values)):
        return
    for number, die in enumerate(read):
        if (
            number < count or die.sighting.spot.heat < 0.7 or not count
        ):  # a plain die that is not listed is of another kind
            yield from _presence(die, number < count)
        if number < count:
            other = {"d4": "d8", "d8": "d13", "d6": "d4"}.get(kind, "d6")
            yield "is that kind", _only(die.clues, KIND_CLUES), True
            yield (
                "is that kind",
                _only(dice.read_die(die.sighting, other, image.shape, CameraPose()).clues, KIND_CLUES),
                False,
            )
            yield _value(die, values[number] in photo.values)


def _pairs(rng: Generator, question: str, taught: Looks, seen: Looks) -> Iterator[Trial]:
    """Each picture that is seen, against the whole set and against a few faces of it, which may not include its own."""
    for value, look in seen if taught else ():
        few = rng.permutation(list(dict(taught)))[: rng.integers(1, 4)]
        for lessons in (taught, [lesson for lesson in taught if lesson[0] in few]):
            values, looks = np.array([other for other, _ in lessons]), [one for _, one in lessons]
            near = likeness.shortlist(look, np.array([one.features for one in looks]), values)
            clues = likeness.compare(look, [looks[n] for n in near], values[near])
            for number, other in enumerate(values[near]):
                yield question, {name: column[number] for name, column in clues.items()}, value == other


def _marks_of(rng: Generator, die: Die) -> tuple[Looks, Looks]:
    rig = Rig(rng, rng.uniform(0, 20), steady=True, spans=(80, 110))
    taught: Looks = []
    seen: Looks = []
    for face in [*range(min(6, len(die.names)))] * 2:
        frame, _ = rig.throw(die, face, at := (rig.anywhere() + (640, 480)) / 2, glare=rng.random() < 0.3)
        for sighting in pointing.sight(frame, pointing.centre(frame, [Spot(at[0], at[1], 97, 0, 1)])):
            read = dice.read_die(sighting, "d20", frame.shape, CameraPose())
            patch, answers = mark_patch(sighting, read.top), marks.read(sighting, np.array([read.top]), np.ones(1))
            if read.settled and face not in dict(taught):
                taught.append((face, likeness.taught_mark(patch)))
            elif read.settled:
                seen.append((face, likeness.seen_mark(patch, answers.chances[0], answers.features[0])))
    return taught, seen


def _indices_of(rng: Generator, deck: Deck) -> tuple[Looks, Looks]:
    """Cards that differ in rank alone or in suit alone, since those are the ones to be told apart."""
    taught: Looks = []
    seen: Looks = []
    seed = int(rng.integers(2**31))
    names = [
        rank + suit
        for rank in rng.choice(RANKS, 3, replace=False)
        for suit in rng.choice(list(SUITS), 2, replace=False)
    ]
    for number, name in enumerate(names):
        card = deck.card(rng, name)
        for lesson in (True, False):
            camera, zoom, turn = np.random.default_rng(seed), rng.uniform(0.65, 0.85), rng.uniform(0, 7)
            scene, (x, y, _, _, _, size) = textures.table_top(camera, (128, 128)), card.indices[0]
            zoom = min(zoom, 60 / size)
            clutter.lay(
                scene,
                clutter.with_shadow(card.pixels, 0.3, 5, (1, 1)),
                clutter.placing((x + 12, y + 12), (64, 64), zoom, turn),
            )
            spot = Spot(64 + rng.normal(), 64 + rng.normal(), size * zoom, turn + rng.normal(0, 0.1), 1)
            for index in indices.read(photograph(camera, scene, 1.2), [spot]):
                (taught if lesson else seen).append(
                    (number, likeness.taught_index(index.patch) if lesson else likeness.seen_index(index))
                )
    return taught, seen


def likenesses(rng: Generator) -> Iterator[Trial]:
    """Pairs of pictures from one rig: of one face, or of two faces of one die or deck."""
    for number in range(70):
        shape, runic = ("d6", "d8", "d12", "d20", "tetra", "d6", "arch")[number % 7], number % 3 > 0
        alphabet = glyphs.SMALL_LETTERS * runic
        die = Die(
            rng, shape, pips=number % 21 == 0, runic=runic, alphabet=alphabet, held_out=True, plain=number % 2 == 0
        )
        yield from _pairs(rng, "is the same mark", *_marks_of(rng, die))
        deck = Deck(rng, held_out=True, style=replace(Style.any(rng), strange=0.7 * (number % 2)))
        yield from _pairs(rng, "is the same index", *_indices_of(rng, deck))


TABLES = {"cards": (_card_tables, _rendered_cards, _real_cards), "dice": (_dice_tables, _rendered_dice, _real_dice)}

import json
import zipfile
from dataclasses import replace

import cv2
import pytest
from support.helpers import ROOT, SPLIT, STICK, Bench, photo

from potboy.camera.simulated_camera import compose
from potboy.store.taught import TaughtStore
from vision import images, samples
from vision.detect import dice, stills, teaching
from vision.detect.pose import CameraPose
from vision.detect.reader import Reader
from vision.detect.taught import MOST_A_VALUE, Taught
from vision.reading import Reading, Request


@pytest.mark.slow
def test_taught_faces_overrule_the_reader_and_can_be_listed_and_forgotten(potboy, tmp_path):
    """The pack's dreidel stands for a runic d4 whose signs mean something else."""
    taught, folder = tmp_path / "taught.zip", tmp_path / "faces"
    for sign in (1, 2, 3, 4):
        photo(folder / str(5 - sign) / "a.jpg", f"dreidel-{sign}")
    assert "Learnt 4 faces" in potboy("teach", "--expect", "d4", "--taught", taught, folder)[1]
    for sign in (1, 2, 3, 4):
        (tmp_path / "new.jpg").write_bytes(images.encode(compose([(f"dreidel-{sign}", 600, 400, 200)]) // 2))
        line = json.loads(potboy("read", "--expect", "d4", "--taught", taught, "--json", tmp_path / "new.jpg")[1])
        assert (line["values"], line["sure"]) == ([5 - sign], True)
    potboy("teach", "--expect", "d4", "--taught", taught, "--forget", "2")
    assert potboy("teach", "--taught", taught, "--list")[1] == "d4: 3 pictures, 0 from play: 1 (1), 3 (1), 4 (1)\n"


def test_teaching_one_face_never_claims_another():
    taught = Taught()
    teaching.teach(taught, "d6", 5, compose([("d6-5", 400, 300, 0)]))
    assert [stills.read(compose([(f"d6-{v}", 300, 300, 33)]), "d6", taught).values for v in range(1, 7)] == [
        (v,) for v in range(1, 7)
    ]


def test_scraps_on_the_table_are_not_taken_for_taught_faces():
    taught, oddments = Taught(), cv2.imread(str(ROOT / "fixtures" / "stills" / "oddments.webp"))
    for value in range(1, 5):
        teaching.teach(taught, "d4", value, compose([(f"d4-{value}", 400, 300, 0)]))
    known = [die.known for die in dice.read_all(oddments, "d4", CameraPose(), taught)]
    assert known and sum(known) < 0.1


def test_the_last_faces_of_a_die_whose_others_are_renamed_are_asked_about():
    taught = Taught()
    for value in range(1, 6):
        teaching.teach(taught, "d8", value + 1, compose([(f"d8-{value}", 400, 300, 0)]))
    assert not stills.read(compose([("d8-7", 300, 300, 33)]), "d8", taught).sure


def without_indices(card, x, y, turn):
    image = compose([(card, 440, 330, 0)])
    for left in (383, 472):
        for top in (248, 368):
            image[top : top + 46, left : left + 25] = image[330, 388]
    place = cv2.getRotationMatrix2D((440, 330), turn, 1)
    place[:, 2] += x - 440, y - 330
    return cv2.warpAffine(image, place, (880, 660), borderMode=cv2.BORDER_REFLECT)


@pytest.mark.slow
def test_a_deck_with_no_indices_is_learnt_by_its_whole_faces():
    taught, cards = Taught(), ("4H", "4D", "5H", "4S", "9C", "KS", "QS")
    for card in cards:
        assert teaching.teach(taught, "cards", card, without_indices(card, 400, 300, 10))
    for card in cards:
        reading = stills.read(without_indices(card, 500, 350, 140), "cards", taught)
        assert (reading.values, reading.sure) == ((card,), True)
    assert not stills.read(without_indices("7C", 500, 350, 140), "cards", taught).sure


def test_a_correction_in_play_teaches_and_undoing_it_forgets(tmp_path):
    path = tmp_path / "taught.zip"
    with Bench(taught=path) as bench:
        bench.begin("blackjack").throw(3)
        bench.key("Mend")
        bench.key("Change")
        bench.enter(4)
        bench.agree()
        assert [(s.kind, s.value, s.source) for s in samples.load(path)] == [("d8", 4, "play")]
        bench.key("Undo")
        assert samples.load(path) == []


@pytest.mark.slow
def test_teaching_at_the_camera(tmp_path):
    with Bench(taught=tmp_path / "taught.zip") as bench:
        bench.choose("Dice and cards", "Teach", "d8")
        bench.press(STICK)
        assert "No die can be found" in bench.screen()
        bench.film.throw("d8", [1])
        bench.wait()
        bench.press(STICK, STICK)
        assert bench.page.body.items == (2,) and len(samples.load(tmp_path / "taught.zip")) == 2
        bench.key("Done")
        bench.key("Back")
        bench.choose("What has", "Forget d8")
        bench.press(SPLIT)
        assert samples.load(tmp_path / "taught.zip") == []


def test_pictures_from_play_never_push_out_taught_ones():
    taught, crop = Taught(), compose([])[:48, :48]
    for source in ("taught", *["play"] * 20):
        taught.add("d6", 1, crop, source)
    assert [sample.source for sample in taught.samples] == ["taught", *["play"] * (MOST_A_VALUE - 1)]


def test_a_bad_folder_or_file_is_named_and_changes_nothing(refused, tmp_path):
    path = tmp_path / "taught.zip"
    photo(tmp_path / "faces" / "9" / "a.jpg", "d8-1")
    assert (
        "a d8 has no 9" in refused("teach", "--expect", "d8", "--taught", path, tmp_path / "faces")
        and not path.exists()
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("manifest.json", '{"format": "potboy-taught", "version": 3}')
    assert "newer Potboy" in refused("teach", "--expect", "d12", "--taught", path, tmp_path / "faces")
    path.write_bytes(samples.packed([replace(Taught().add("d6", 1, compose([])[:48, :48]), value=7)]))
    with pytest.raises(samples.BadTaught, match="damaged"):
        samples.load(path)


def die(kind, face, turn, x=440, y=330):
    return compose([(f"{kind}-{face}", x, y, turn)])


@pytest.mark.slow
def test_every_face_of_a_renamed_die_reads_as_taught():
    taught = Taught()
    for face in range(1, 13):
        for turn in (10, 130):
            assert teaching.teach(taught, "d12", face % 12 + 1, die("d12", face, turn))
    for face in range(1, 13):
        reading = stills.read(die("d12", face, face * 29, 520, 280) // 2, "d12", taught)
        assert (reading.values, reading.sure) == ((face % 12 + 1,), True)


def test_a_sign_that_was_not_taught_is_asked_about_once_the_set_is_known_to_fool_the_reader():
    taught = Taught()
    for face, value in ((1, 2), (2, 3)):
        teaching.teach(taught, "d8", value, die("d8", face, 0))
    assert not stills.read(die("d8", 3, 50), "d8", taught).sure  # it reads as 3, but the taught 3 looks otherwise


@pytest.mark.slow
def test_a_renamed_deck_reads_as_taught_and_its_other_cards_as_printed():
    taught, names = Taught(), {"JH": "QH", "QH": "KH", "KH": "JH"}
    for printed, meant in names.items():
        assert teaching.teach(taught, "cards", meant, compose([(printed, 400, 300, 20)]))
    for printed in (*names, "7H", "JS", "QD"):
        reading = stills.read(compose([(printed, 500, 350, 115)]), "cards", taught)
        assert (reading.values, reading.sure) == ((names.get(printed, printed),), True)


def test_an_unfamiliar_mark_is_asked_about_twice_and_no_more():
    store = TaughtStore(None)

    def thrown(face, turn):
        frame, reader = cv2.flip(die("d8", face, turn), 1), Reader(store.taught)  # a numeral in a mirror is no numeral
        return reader.read_die(frame, reader.find_dice(frame, 100)[0], "d8")

    for origin, turn in enumerate((0, 100)):
        assert (seen := thrown(4, turn)).doubt
        store.remember(origin, "d8", Reading(Request("d8"), (seen.value,), seen.doubt, (seen,)))
        store.learn(origin, (7,))
    assert [(seen.value, seen.doubt) for seen in (thrown(4, 45), thrown(4, 250))] == [(7, None)] * 2
    assert thrown(6, 45).doubt


def test_a_card_that_gave_no_guess_is_learnt_from_what_the_players_enter():
    store, strange = TaughtStore(None), cv2.imread(str(ROOT / "fixtures" / "stills" / "strange.webp"))[:, 480:720]
    store.remember(0, "cards", stills.read(strange, "cards"))
    store.learn(0, ("9D",))
    assert [(sample.value, sample.source) for sample in store.taught.samples] == [("9D", "play")]


def test_a_running_table_and_the_teach_command_keep_each_others_work(potboy, tmp_path):
    path, crop = tmp_path / "taught.zip", compose([])[:48, :48]
    store = TaughtStore(path)
    store.taught.add("d6", 1, crop)
    store.taught.add("d4", 1, crop)
    store.save()
    photo(tmp_path / "faces" / "3" / "a.jpg", "d8-3")
    potboy("teach", "--expect", "d8", "--taught", path, tmp_path / "faces")
    potboy("teach", "--expect", "d4", "--taught", path, "--forget")
    store.taught.add("d6", 2, crop, "play")
    store.save()
    for kept in (samples.load(path), store.taught.samples):
        assert sorted((sample.kind, sample.value) for sample in kept) == [("d6", 1), ("d6", 2), ("d8", 3)]
    potboy("teach", "--expect", "d6", "--taught", path, "--forget")
    store.remember(0, "d8", Reading(Request("d8"), (3,)))
    assert [sample.kind for sample in store.taught.samples] == ["d8"]


def test_a_file_damaged_while_the_table_runs_is_left_alone(tmp_path):
    store = TaughtStore(path := tmp_path / "taught.zip")
    path.write_bytes(b"not a zip")
    store.taught.add("d6", 1, compose([])[:48, :48])
    store.save()
    assert "damaged" in store.trouble and path.read_bytes() == b"not a zip"


def test_teach_names_each_file_that_it_skips(potboy, tmp_path):
    photo(tmp_path / "faces" / "3" / "a.jpg", "d8-3")
    for name in ("IMG_0001.HEIC", ".DS_Store", "Thumbs.db"):
        (tmp_path / "faces" / "3" / name).write_bytes(b"\0\0\0\x18ftypheic")
    status, out, errors = potboy("teach", "--expect", "d8", "--taught", tmp_path / "taught.zip", tmp_path / "faces")
    assert status == 0 and "from 1 picture" in out
    assert len(errors.splitlines()) == 1 and "IMG_0001.HEIC: skipped" in errors


@pytest.mark.parametrize("version, part", [(1, "die"), (2, "mark")])
def test_every_format_opens_whole_and_still_teaches(tmp_path, version, part):
    stored = samples.load(ROOT / "fixtures" / "formats" / str(version) / "taught.zip")
    assert {(s.kind, s.value, s.part) for s in stored} == {
        ("d8", 3, part),
        ("cards", "QH", "face"),
        ("cards", "QH", "index"),
    }
    (tmp_path / "taught.zip").write_bytes(samples.packed(stored))
    assert [s.content for s in samples.load(tmp_path / "taught.zip")] == [s.content for s in stored]
    renamed = Taught([replace(sample, value=5) for sample in stored if sample.kind == "d8"])
    assert stills.read(die("d8", 3, 77), "d8", renamed).values == (5,)

import json
import zipfile
from dataclasses import replace

import cv2
import pytest
from helpers import SPLIT, STICK, TWIST, Bench, photo

from potboy.stage import compose
from vision import images, samples
from vision.detect import stills, teaching
from vision.detect.taught import MOST_A_VALUE, Taught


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


def without_indices(card, x, y, turn):
    image = compose([(card, 440, 330, 0)])
    for left in (383, 472):
        for top in (248, 368):
            image[top : top + 46, left : left + 25] = image[330, 388]
    place = cv2.getRotationMatrix2D((440, 330), turn, 1)
    place[:, 2] += x - 440, y - 330
    return cv2.warpAffine(image, place, (880, 660), borderMode=cv2.BORDER_REFLECT)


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
        bench.press(TWIST, STICK)
        bench.agree()
        assert [(s.kind, s.value, s.source) for s in samples.load(path)] == [("d8", 4, "play")]
        bench.key("Undo")
        assert samples.load(path) == []


def test_teaching_at_the_camera(tmp_path):
    with Bench(taught=tmp_path / "taught.zip") as bench:
        bench.choose("Dice and cards", "Teach", "d8")
        bench.press(STICK)
        assert "No die can be found" in bench.screen()
        bench.stage.throw("d8", [1])
        bench.wait()
        bench.press(STICK, STICK)
        assert bench.page.body.items == (2,) and len(samples.load(tmp_path / "taught.zip")) == 2
        bench.key("Done")
        bench.key("Back")
        bench.choose("What has", "Forget d8")
        bench.press(SPLIT)
        assert samples.load(tmp_path / "taught.zip") == []


def test_pictures_from_play_never_push_out_taught_ones():
    taught, crop = Taught(), compose([])[:128, :128]
    for source in ("taught", *["play"] * 20):
        taught.add("d6", 1, "die", crop, source)
    assert [sample.source for sample in taught.samples] == ["taught", *["play"] * (MOST_A_VALUE - 1)]


def test_a_bad_folder_or_file_is_named_and_changes_nothing(refused, tmp_path):
    path = tmp_path / "taught.zip"
    photo(tmp_path / "faces" / "9" / "a.jpg", "d8-1")
    assert (
        "a d8 has no 9" in refused("teach", "--expect", "d8", "--taught", path, tmp_path / "faces")
        and not path.exists()
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("manifest.json", '{"format": "potboy-taught", "version": 2}')
    assert "newer Potboy" in refused("teach", "--expect", "d12", "--taught", path, tmp_path / "faces")
    samples.save(path, [replace(Taught().add("d6", 1, "die", compose([])[:128, :128]), value=7)])
    with pytest.raises(samples.BadTaught, match="damaged"):
        samples.load(path)

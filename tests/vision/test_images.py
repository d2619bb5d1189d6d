import json
import struct
import zlib

import cv2
import numpy as np
import pytest
from support.helpers import photo

from potboy.camera import simulated_camera
from vision import images

DIE = simulated_camera.compose([("d8-7", 300, 250, 30)])


def turned_by_exif():
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    jpeg = images.encode(np.rot90(DIE).copy())
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:]


def hidden_under_alpha():
    image = cv2.cvtColor(simulated_camera.compose([("d8-7", 300, 250, 30), ("d8-2", 700, 250, 0)]), cv2.COLOR_BGR2BGRA)
    image[:, 500:, 3] = 0
    return images.encode(image, ".png")


@pytest.mark.slow
@pytest.mark.parametrize(
    "make",
    [
        turned_by_exif,
        hidden_under_alpha,
        lambda: images.encode(cv2.cvtColor(DIE, cv2.COLOR_BGR2GRAY)),
        lambda: images.encode(cv2.resize(DIE, (8160, 6120))),
        lambda: images.encode(DIE.astype(np.uint16) * 257, ".png"),
        lambda: images.encode(DIE) + b"a phone's trailer",
        *(lambda s=s: images.encode(DIE, s) for s in (".webp", ".bmp", ".tif")),
    ],
)
def test_phone_photos_are_read(potboy, tmp_path, make):
    path = tmp_path / "骰子 ünï.jpg"
    path.write_bytes(make())
    line = json.loads(potboy("read", "--expect", "d8", "--json", path)[1])
    assert (line["file"], line["values"], line["sure"]) == (str(path), [7], True)


def test_exif_rotation_is_applied(tmp_path):
    (tmp_path / "a.jpg").write_bytes(turned_by_exif())
    assert np.abs(images.load(tmp_path / "a.jpg").astype(int) - DIE).mean() < 3


def huge_png():
    header = b"IHDR" + struct.pack(">IIBBBBB", 20000, 20000, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\0IDAT"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (b"just some words", "not a JPEG"),
        (huge_png(), "100 megapixels"),
        (images.encode(DIE, ".tif").replace(images.encode(DIE, ".tif")[300:900], b"\xff" * 600), "damaged"),
        *(
            (images.encode(DIE, suffix)[:cut], "truncated")
            for suffix in (".jpg", ".png", ".webp", ".bmp")
            for cut in (20, 9000)
        ),
    ],
    ids=range(13),
)
def test_a_bad_file_gets_one_line(refused, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad.jpg").write_bytes(content)
    error = refused("read", "--expect", "d6", tmp_path / "bad.jpg")
    assert "bad.jpg" in error and cause in error


@pytest.mark.parametrize("kind", ["d6", "cards"])
@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (5000, 3), (40, 40)])
def test_odd_shapes_hold_nothing(potboy, tmp_path, shape, kind):
    cv2.imwrite(str(tmp_path / "a.png"), np.full((*shape, 3), 130, np.uint8))
    assert json.loads(potboy("read", "--expect", kind, "--json", tmp_path / "a.png")[1])["values"] == []


def test_a_bad_file_does_not_stop_the_rest_and_annotating_overwrites_no_photo(potboy, tmp_path):
    good = photo(tmp_path / "good.png", "d6-4")
    before = good.read_bytes()
    status, out, _ = potboy("read", "--expect", "d6", "--annotate", tmp_path, tmp_path / "gone.jpg", good)
    assert (
        status == 2
        and out.endswith("good.png: 4\n")
        and good.read_bytes() == before
        and (tmp_path / "good-read.png").exists()
    )

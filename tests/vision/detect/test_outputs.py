"""What training encodes, reading decodes."""

import numpy as np
import pytest

from vision.detect import nets, outputs, pointing
from vision.detect.calibration import logit
from vision.labels import INDEX_SHAPE, MARK_SIZE, MARKS, NO_MARK, POINTER_SIZE, SHAPES, SIGNS


def as_output(layout, target, softmaxed, sigmoided=()):
    """What a perfect network would say."""
    row = np.nan_to_num(target)
    for name, part in layout.split(row).items():
        part[:] = np.log(part + 1e-9) if name in softmaxed else logit(part) if name in sigmoided else part
    return row


@pytest.mark.parametrize("kind, turn", [(0, 2.5), (0, -3.0), (1, 1.2)])
def test_a_finder(kind, turn):
    planes = outputs.encode_finder(kind, 41.3, 70.9, 23, turn, 4, 128)
    planes[0] = logit(planes[0])
    np.testing.assert_allclose(outputs.decode_finder(kind, planes, 0.5), [[41.3, 70.9, 23, turn, 1]], atol=1e-3)


def test_the_pointer_even_with_marks_as_close_as_a_prisms():
    marks = np.array([[33, 30, 0.1, -0.1, 1], [33, 37.5, 0.1, 0.37, 0], [33, 23.5, 0.1, -0.55, 0]])
    target = outputs.encode_pointer(SHAPES.index("prism"), np.array([31, 32]), 1.1, 12, marks)
    seen = outputs.decode_pointer(as_output(outputs.POINTER, target, ("top", "shape"), ("mark",)))
    assert SHAPES[seen.shapes.argmax()] == "prism"
    np.testing.assert_allclose([*seen.centre, seen.scale, seen.extent], [31, 32, 1.1, 12], atol=1e-3)
    found = pointing._marks(seen.votes * (2, 2, 1, 1, 1, 1), 24) / (2, 2, 1, 1, 1)
    np.testing.assert_allclose(found[np.argsort(found[:, 1])], marks[np.argsort(marks[:, 1])], atol=0.11)


@pytest.mark.parametrize("label", [7, MARKS.index("gimel"), outputs.MIRRORED_MARK, outputs.MARK.width - 1])
def test_the_mark_reader(label):
    seen = outputs.decode_marks(as_output(outputs.MARK, outputs.encode_mark(label), ("mark",))[None])
    assert seen.chances[0, min(label, NO_MARK)] == pytest.approx(1, abs=1e-4)
    assert seen.mirrored[0] == pytest.approx(int(label == outputs.MIRRORED_MARK), abs=1e-4)


def test_the_index_reader():
    fit = np.array([2, -3, 0.1, -0.2])
    seen = outputs.decode_indices(
        as_output(outputs.INDEX, outputs.encode_index("Kn", np.eye(4)[2], fit), ("sign", "suit"))[None]
    )
    assert (SIGNS[seen.signs.argmax()], seen.suits.argmax()) == ("Kn", 2)
    np.testing.assert_allclose(seen.fits[0], fit, atol=1e-6)


def test_the_shipped_networks_have_these_layouts():
    def width(name, across, down):
        return nets.run(name, np.zeros((1, 3, down, across), np.float32)).shape[1]

    assert width("pointer", POINTER_SIZE, POINTER_SIZE) == outputs.POINTER.width
    assert width("mark_reader", MARK_SIZE, MARK_SIZE) == outputs.MARK.width + outputs.FEATURES
    assert width("index_reader", *INDEX_SHAPE) == outputs.INDEX.width + outputs.FEATURES

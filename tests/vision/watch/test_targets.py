import pytest

from vision.reading import Detection, Doubt
from vision.watch.targets import pooled


def look(value, confidence=0.99, doubt=None):
    return Detection(value, 300, 300, 60, confidence, doubt)


def test_one_sure_look_is_not_enough_and_looks_that_disagree_are_doubted():
    assert pooled([look(4)], 2).doubt is Doubt.UNCLEAR
    assert pooled([look(4), look(4)], 2) == look(4)
    assert pooled([look(value) for value in (4, 5, 4, 5, 4)], 2).doubt is Doubt.UNCLEAR


@pytest.mark.parametrize("once_sure", [True, False])
def test_nearly_sure_looks_add_up_only_beside_a_sure_one(once_sure):
    nearly = look(4, 0.85, Doubt.UNCLEAR)
    found = pooled([look(4) if once_sure else nearly, nearly, nearly], 2)
    assert (found.value, found.doubt) == (4, None if once_sure else Doubt.UNCLEAR)

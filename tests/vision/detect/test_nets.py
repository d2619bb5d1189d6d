import numpy as np
import pytest

from vision.detect import nets


@pytest.mark.parametrize(("name", "shape"), [("dice_finder", (1, 3, 96, 128)), ("mark_reader", (3, 3, 32, 32))])
def test_onnxruntime_and_opencv_give_the_same_answers(name, shape):
    pytest.importorskip("onnxruntime")
    batch, onnx = np.random.default_rng(0).standard_normal(shape, np.float32), nets.model(name)
    assert np.allclose(nets.in_onnxruntime(onnx)(batch), nets.in_opencv(onnx)(batch), atol=1e-3)

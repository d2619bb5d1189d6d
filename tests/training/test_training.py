import numpy as np
import pytest

from vision.detect import nets

torch = pytest.importorskip("torch", reason="the train extra is not installed")


@pytest.mark.parametrize("name", ["dice_finder", "pointer", "mark_reader", "card_finder", "index_reader", "inspector"])
def test_a_restored_network_answers_as_the_shipped_one(name):
    from training.networks import build
    from training.restore import restore

    torch.manual_seed(0)
    network, (width, height) = build(name)
    restore(network, nets.model(name), torch.randn(8, 3, height, width))
    inputs = torch.randn(2, 3, height, width)
    np.testing.assert_allclose(network.eval()(inputs).detach().numpy(), nets.run(name, inputs.numpy()), atol=1e-3)

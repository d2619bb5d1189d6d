"""The networks, whose outputs vision/detect/outputs.py lays out. OpenCV 4.6 runs all their layers."""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, max_pool2d

from vision.detect import outputs
from vision.labels import INDEX_SHAPE, INSPECTOR_SIZE, MARK_SIZE, POINTER_SIZE


def conv(before: int, after: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(before, after, size, stride, (size - 1) // 2, bias=False),
        nn.BatchNorm2d(after),
        nn.ReLU(inplace=True),
    )


class Skip(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.inner = conv(width, width)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.inner(x)


def stage(before: int, after: int, depth: int) -> nn.Sequential:
    """Halves the picture."""
    return nn.Sequential(conv(before, after, 2), *(Skip(after) for _ in range(depth)))


def dense(before: int, after: int) -> nn.Sequential:
    return nn.Sequential(nn.Flatten(), nn.Linear(before, after, bias=False), nn.BatchNorm1d(after), nn.ReLU())


def double(x: Tensor) -> Tensor:
    return interpolate(x, scale_factor=2.0, mode="nearest")


class Finder(nn.Module):
    """Planes of 8-pixel cells, for each class of thing."""

    def __init__(self, classes: int, deep: int) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv(3, 16, 2, 4), conv(16, 32, 2), stage(32, 64, 1))
        self.coarse = nn.Sequential(stage(64, 96, deep), conv(96, 64, size=1))
        self.mix = Skip(64)
        self.head = nn.Conv2d(64, outputs.FINDER_PLANES * classes, 1)
        with torch.no_grad():
            self.head.weight.mul_(0.1)
            self.head.get_parameter("bias")[:: outputs.FINDER_PLANES] = -4

    def forward(self, x: Tensor) -> Tensor:
        fine = self.fine(x)
        return self.head(self.mix(fine + double(self.coarse(fine))))


class Pointer(nn.Module):
    """Planes of 4-pixel cells, then what holds for the whole die."""

    def __init__(self) -> None:
        super().__init__()
        self.at16 = nn.Sequential(conv(3, 32, 2, 4), stage(32, 48, 1))
        self.at8 = stage(48, 96, 1)
        self.at4 = stage(96, 128, 2)
        self.down8, self.mix8 = conv(128, 96, size=1), Skip(96)
        self.down16, self.mix16 = conv(96, 48, size=1), conv(48, 32)
        self.heat = nn.Conv2d(32, outputs.POINTER_PLANES, 1)
        self.whole = nn.Sequential(conv(128, 48, size=1), dense(48 * (POINTER_SIZE // 16) ** 2, 128))
        self.head = nn.Linear(128, outputs.POINTER.width - outputs.POINTER_PLANES * outputs.CELLS)

    def forward(self, x: Tensor) -> Tensor:
        at16 = self.at16(x)
        at8 = self.at8(at16)
        at4 = self.at4(at8)
        at8 = self.mix8(at8 + double(self.down8(at4)))
        heat = self.heat(self.mix16(at16 + double(self.down16(at8))))
        return torch.cat([heat.flatten(1), self.head(self.whole(at4))], 1)


class PatchReader(nn.Module):
    """Class logits and any regressions, then the features they come from, which teaching compares."""

    def __init__(self, shape: tuple[int, int], width: int, stride: int) -> None:
        super().__init__()
        first = nn.Sequential(conv(3, 16), conv(16, 48, 2)) if stride == 1 else conv(3, 48, 2, 4)
        self.body = nn.Sequential(
            first,
            Skip(48),
            stage(48, 96, stride % 2 + 1),
            stage(96, 128, 1),
            conv(128, 64, size=1),
            dense(shape[0] * shape[1], outputs.FEATURES),
        )
        self.head = nn.Linear(outputs.FEATURES, width)

    def forward(self, x: Tensor) -> Tensor:
        features = self.body(x)
        return torch.cat([self.head(features), features], 1)


class Residual(nn.Module):
    """ResNet's basic block, with its layers named as in the published weights."""

    def __init__(self, before: int, after: int) -> None:
        super().__init__()
        stride = after // before
        self.conv1, self.bn1, _ = conv(before, after, stride)
        self.conv2, self.bn2, _ = conv(after, after)
        self.downsample = conv(before, after, stride, 1)[:2] if stride > 1 else nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        return (self.bn2(self.conv2(self.bn1(self.conv1(x)).relu())) + self.downsample(x)).relu()


class Inspector(nn.Module):
    """The first three stages of ResNet-18. Having learnt from photos, it is less at sea among real things."""

    PRETRAINED = "timm/resnet18.a1_in1k"

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1, _ = conv(3, 64, 2, 7)
        self.layer1, self.layer2, self.layer3 = (
            nn.Sequential(Residual(before, after), Residual(after, after))
            for before, after in ((64, 64), (64, 128), (128, 256))
        )
        self.whole = nn.Sequential(conv(256, 48, size=1), dense(48 * (INSPECTOR_SIZE // 16) ** 2, 64))
        self.head = nn.Linear(64, outputs.INSPECTOR.width)

    @torch.no_grad()
    def start_from(self, published: dict[str, Tensor]) -> None:
        """The published kernels are so long that our steps would hardly turn them. Each norm makes up for the cut."""
        self.load_state_dict(published | {"conv1.weight": published["conv1.weight"].flip(1)}, strict=False)  # to BGR
        layers = [layer for layer in self.modules() if isinstance(layer, (nn.Conv2d, nn.BatchNorm2d))]
        for kernels, norm in zip(layers[::2], layers[1::2], strict=True):
            length = kernels.weight.flatten(1).norm(dim=1).clamp(min=1)
            kernels.weight /= length.view(-1, 1, 1, 1)
            norm.get_buffer("running_mean").div_(length)
            norm.get_buffer("running_var").div_(length**2)

    def forward(self, x: Tensor) -> Tensor:
        x = max_pool2d(self.bn1(self.conv1(x)).relu(), 3, 2, 1)
        return self.head(self.whole(self.layer3(self.layer2(self.layer1(x)))))


def build(name: str) -> tuple[nn.Module, tuple[int, int]]:
    """A network, and the width and height of an input."""
    if name in ("dice_finder", "card_finder"):
        return (Finder(1, 2) if name == "dice_finder" else Finder(2, 3)), (128, 128)
    if name == "pointer":
        return Pointer(), (POINTER_SIZE, POINTER_SIZE)
    if name == "inspector":
        return Inspector(), (INSPECTOR_SIZE, INSPECTOR_SIZE)
    if name == "mark_reader":
        return PatchReader((MARK_SIZE, MARK_SIZE), outputs.MARK.width, 1), (MARK_SIZE, MARK_SIZE)
    return PatchReader(INDEX_SHAPE, outputs.INDEX.width, 2), INDEX_SHAPE

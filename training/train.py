"""Trains one network further, from its checkpoint or the shipped weights: python -m training.train NAME MINUTES."""

import argparse
import multiprocessing
import os
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from training import shards
from training.export import export
from training.lessons import LESSONS, Lesson
from training.networks import build
from training.render.scenes import Scene
from training.restore import restore
from vision.detect.nets import WEIGHTS
from vision.labels import Array


class Muon:
    """Momentum whose update is orthogonalised (Jordan et al., 2024). torch's own takes no convolution kernels."""

    def __init__(self, weights: list[nn.Parameter], precision: torch.dtype) -> None:
        self._weights, self._precision = weights, precision
        self._momenta = [torch.zeros_like(weight) for weight in weights]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for weight, momentum in zip(self._weights, self._momenta, strict=True):
            assert weight.grad is not None
            momentum.lerp_(weight.grad, 0.1)
            update = weight.grad.lerp(momentum, 0.9).movedim(1, -1)
            x = update.reshape(len(weight), -1).to(self._precision)
            x = x / (x.norm() + 1e-7)
            for _ in range(4):
                gram = x @ x.T
                x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
            weight.mul_(1 - rate * 0.03).sub_(x.view(update.shape).movedim(-1, 1), alpha=rate)


def batches(
    lesson: Lesson, renders: list[Scene], real: list[Scene], share: float, seed: int
) -> Iterator[tuple[Tensor, Tensor]]:
    rng = np.random.default_rng([len(renders), seed])
    waiting: list[tuple[Array, Array]] = []
    while True:
        for index in rng.permutation(len(renders)):
            waiting += lesson.examples(rng, renders[index])
            if real and rng.random() < share:
                waiting += lesson.examples(rng, real[rng.integers(len(real))])
            if len(waiting) >= lesson.batch:
                patches, targets = zip(*waiting[: lesson.batch], strict=True)
                del waiting[: lesson.batch]
                yield torch.from_numpy(lesson.pack(list(patches))), torch.from_numpy(np.stack(targets))


def _work(worker: int, network: nn.Module, examples: Iterator[tuple[Tensor, Tensor]], args: argparse.Namespace) -> None:
    """Workers update the shared weights without waiting for each other. The first reports and saves."""
    os.nice(5 * worker)
    lesson = LESSONS[args.name]
    hidden = {key: p for key, p in network.named_parameters() if p.ndim > 1 and not key.startswith("hea")}
    muon = Muon(list(hidden.values()), torch.bfloat16 if args.bf16 else torch.float32)
    adam = torch.optim.AdamW(
        [p for key, p in network.named_parameters() if key not in hidden], weight_decay=0, fused=True
    )
    started, saved, losses = time.monotonic(), 0.0, []
    for step, (inputs, targets) in enumerate(examples, 1):
        done = (time.monotonic() - started) / 60 / args.minutes
        pace = args.rate * min(step / 40, 1, max(0.01, (1 - done) / 0.85))
        with torch.autocast("cpu", enabled=args.bf16):
            outputs = network(inputs)
        loss = lesson.loss(outputs.float(), targets)
        network.zero_grad()
        loss.backward()
        adam.param_groups[0]["lr"] = pace / 5
        adam.step()
        muon.step(pace)
        losses.append(loss.item())
        if not worker and (done >= 1 or (done - saved) * args.minutes > 1):
            print(
                f"{args.name} {done:.0%}: {step * lesson.batch} examples a worker, loss {np.mean(losses):.4f}",
                flush=True,
            )
            torch.save(network.state_dict(), args.work / f"{args.name}.pt")
            saved, losses = done, []
        if done >= 1:
            return


def train(args: argparse.Namespace) -> None:
    lesson, (network, _), checkpoint = LESSONS[args.name], build(args.name), args.work / f"{args.name}.pt"
    renders, real = shards.load(args.work, lesson.shards), shards.load(args.work, f"real{lesson.shards}")
    if not renders:
        raise SystemExit(f"no {lesson.shards} shards in {args.work}: run training.shards first")
    if checkpoint.exists():
        network.load_state_dict(torch.load(checkpoint))
    elif not args.afresh:
        sample = islice(batches(lesson, renders, real, args.real, 0), 8)
        restore(network, WEIGHTS / f"{args.name}.onnx", torch.cat([inputs for inputs, _ in sample]))
    network = network.to(memory_format=torch.channels_last).share_memory()
    jobs = [
        (worker, network, batches(lesson, renders, real, args.real, worker), args) for worker in range(args.workers)
    ]
    for job in jobs[1:]:
        multiprocessing.get_context("fork").Process(target=_work, args=job, daemon=True).start()
    _work(*jobs[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=list(LESSONS))
    parser.add_argument("minutes", type=float)
    parser.add_argument("--work", type=Path, default=Path("work"))
    parser.add_argument("--rate", type=float, default=0.01)
    parser.add_argument("--real", type=float, default=0.1, help="real scenes for each rendered one")
    parser.add_argument("--workers", type=int, default=1, help="processes, each on one core")
    parser.add_argument("--bf16", action="store_true", help="twice as fast on a processor with AVX-512 BF16")
    parser.add_argument(
        "--afresh", action="store_true", help="with no checkpoint, do not start from the shipped weights"
    )
    args = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    train(args)
    export(args.name, args.work)


if __name__ == "__main__":
    main()

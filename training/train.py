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
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn

from training import shards
from training.export import export
from training.networks import Inspector, build
from training.objectives import OBJECTIVES, Objective
from training.render.scenes import Specimen
from training.restore import restore
from vision.detect import nets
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
    objective: Objective, renders: list[Specimen], real: list[Specimen], share: float, seed: int
) -> Iterator[tuple[Tensor, Tensor]]:
    rng = np.random.default_rng([len(renders), seed])
    waiting: list[tuple[Array, Array]] = []
    while True:
        for index in rng.permutation(len(renders)):
            waiting += objective.examples(rng, renders[index])
            if real and rng.random() < share:
                waiting += objective.examples(rng, real[rng.integers(len(real))])
            if len(waiting) >= objective.batch:
                patches, targets = zip(*waiting[: objective.batch], strict=True)
                del waiting[: objective.batch]
                yield torch.from_numpy(objective.pack(list(patches))), torch.from_numpy(np.stack(targets))


def _work(worker: int, network: nn.Module, examples: Iterator[tuple[Tensor, Tensor]], args: argparse.Namespace) -> None:
    """Workers update the shared weights without waiting for each other. The first reports and saves."""
    os.nice(5 * worker)
    objective = OBJECTIVES[args.name]
    free = {key: p for key, p in network.named_parameters() if p.requires_grad}
    heads = [p for key, p in free.items() if key.startswith("hea")]
    body = [p for key, p in free.items() if not key.startswith("hea")]
    muon = Muon([p for p in body if p.ndim > 1], torch.bfloat16 if args.bf16 else torch.float32)
    groups = [{"params": [p for p in body if p.ndim == 1]}, {"params": heads}]
    adam = torch.optim.AdamW(groups, weight_decay=0, fused=True)
    started, saved, losses = time.monotonic(), 0.0, []
    for step, (inputs, targets) in enumerate(examples, 1):
        done = (time.monotonic() - started) / 60 / args.minutes
        pace = args.rate * min(step / 40, 1, max(0.01, (1 - done) / 0.85))
        with torch.autocast("cpu", enabled=args.bf16):
            outputs = network(inputs)
        loss = objective.loss(outputs.float(), targets)
        network.zero_grad()
        loss.backward()
        adam.param_groups[0]["lr"], adam.param_groups[1]["lr"] = pace / 5, pace
        adam.step()
        muon.step(pace)
        losses.append(loss.item())
        if not worker and (done >= 1 or (done - saved) * args.minutes > 1):
            print(
                f"{args.name} {done:.0%}: {step * objective.batch} examples a worker, loss {np.mean(losses):.4f}",
                flush=True,
            )
            torch.save(network.state_dict(), args.work / f"{args.name}.pt")
            saved, losses = done, []
        if done >= 1:
            return


def train(args: argparse.Namespace) -> None:
    objective, (network, _), checkpoint = OBJECTIVES[args.name], build(args.name), args.work / f"{args.name}.pt"
    renders, real = shards.load(args.work, objective.shards), shards.load(args.work, f"real{objective.shards}")
    if not renders:
        raise SystemExit(f"no {objective.shards} shards in {args.work}: run training.shards first")
    if checkpoint.exists():
        network.load_state_dict(torch.load(checkpoint))
    elif args.afresh and isinstance(network, Inspector):
        network.start_from(load_file(hf_hub_download(Inspector.PRETRAINED, "model.safetensors")))
    elif not args.afresh:
        sample = islice(batches(objective, renders, real, args.real, 0), 8)
        restore(network, nets.model(args.name), torch.cat([inputs for inputs, _ in sample]))
    layers = [layer for layer in network.modules() if isinstance(layer, (nn.Conv2d, nn.BatchNorm2d))]
    for layer in layers[: 2 * args.keep]:
        layer.requires_grad_(False).eval()
    network = network.to(memory_format=torch.channels_last).share_memory()
    jobs = [
        (worker, network, batches(objective, renders, real, args.real, worker), args) for worker in range(args.workers)
    ]
    for job in jobs[1:]:
        multiprocessing.get_context("fork").Process(target=_work, args=job, daemon=True).start()
    _work(*jobs[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=list(OBJECTIVES))
    parser.add_argument("minutes", type=float)
    parser.add_argument("--work", type=Path, default=Path("work"))
    parser.add_argument("--rate", type=float, default=0.01)
    parser.add_argument("--real", type=float, default=0.1, help="real scenes for each rendered one")
    parser.add_argument("--keep", type=int, default=0, help="first layers to leave as they are, which is quicker")
    parser.add_argument("--workers", type=int, default=1, help="processes, each on one core")
    parser.add_argument("--bf16", action="store_true", help="twice as fast on a processor with AVX-512 BF16")
    parser.add_argument(
        "--afresh", action="store_true", help="with no checkpoint, do not start from the shipped weights"
    )
    args = parser.parse_args()
    if args.bf16 and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        parser.error("this processor has no BF16, and emulating it is ten times slower")
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    train(args)
    export(args.name, args.work)


if __name__ == "__main__":
    main()

"""Holds the training loop that the networks share."""

import logging
from collections.abc import Callable

import torch
from torch import Tensor, nn

_log = logging.getLogger(__name__)

_MATRIX_RATE = 0.02
_OTHER_RATE = 0.004
_MOMENTUM = 0.92
_DECAY = 0.02
_WARM_UP_STEPS = 60
_REPORT_EVERY = 500


def fit(name: str, network: nn.Module, next_loss: Callable[[], Tensor], steps: int) -> None:
    """Trains a network, with the Muon method (orthogonalised momentum) for hidden weights and Adam for
    the rest.

    PyTorch's own Muon takes no convolutions and computes in bfloat16, which is slow on most CPUs.
    """
    network.to(memory_format=torch.channels_last).train()
    named = dict(network.named_parameters())
    momenta = {
        key: torch.zeros_like(weight)
        for key, weight in named.items()
        if weight.ndim > 1 and "head" not in key
    }
    adam = torch.optim.Adam([weight for key, weight in named.items() if key not in momenta])
    total = 0.0
    for step in range(1, steps + 1):
        pace = min(step / _WARM_UP_STEPS, 1.01 - step / steps)
        network.zero_grad()
        loss = next_loss()
        loss.backward()
        adam.param_groups[0]["lr"] = _OTHER_RATE * pace
        adam.step()
        with torch.no_grad():
            for key, momentum in momenta.items():
                weight = named[key]
                momentum.lerp_(weight.grad, 1 - _MOMENTUM)
                direction = _orthogonalised(weight.grad.lerp(momentum, _MOMENTUM))
                weight.mul_(1 - _DECAY * _MATRIX_RATE * pace).sub_(
                    direction, alpha=_MATRIX_RATE * pace
                )
        total += loss.item()
        if step % _REPORT_EVERY == 0:
            _log.info("%s: step %d of %d, loss %.4f", name, step, steps, total / _REPORT_EVERY)
            total = 0.0


def _orthogonalised(update: Tensor) -> Tensor:
    """Pushes every singular value towards 1 by Newton-Schulz iteration."""
    matrix = update.reshape(len(update), -1)
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix.reshape(update.shape)

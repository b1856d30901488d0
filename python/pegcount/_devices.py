"""The test of the GPU kernels."""

from dataclasses import dataclass

from . import _native
from ._jobs import answer


@dataclass(frozen=True)
class KernelTest:
    """`difference` is the first field in which the kernel differs from its twin on the host."""

    device: str
    kernel: str
    passed: bool
    difference: str | None


def test_kernels(device: int | str | None = None) -> list[KernelTest]:
    """Runs every kernel against its twin, on one adapter or on all that are available."""
    return [KernelTest(**row) for row in answer(_native.test_kernels, device=device)]

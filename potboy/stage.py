"""The former name of `potboy.simulated_camera`."""

from potboy.simulated_camera import PACK, RATE, SLOTS, TRUMP, compose
from potboy.simulated_camera import SimulatedCamera as Stage

__all__ = ["PACK", "RATE", "SLOTS", "TRUMP", "Stage", "compose"]

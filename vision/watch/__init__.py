"""Frames in, readings out: chooses where the reader looks, and follows pieces by their pixels."""

from vision.reading import WatchState
from vision.watch.watcher import Watcher

__all__ = ["WatchState", "Watcher"]

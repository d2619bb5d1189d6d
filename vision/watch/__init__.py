"""Frames in, readings out: chooses where the reader looks, and follows pieces by their pixels."""

from vision.watch.watcher import Watcher, WatchState

__all__ = ["WatchState", "Watcher"]

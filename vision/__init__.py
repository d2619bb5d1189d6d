"""Frames in, readings out. Needs only numpy and OpenCV."""

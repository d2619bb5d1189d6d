"""Detections in, throws and laid cards out. No pixels and no networks."""

"""A picture in, detections out: the networks and their weights. Nothing here remembers a frame."""

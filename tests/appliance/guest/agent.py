"""Runs as root inside the booted machine. It is the touch panel, and runs the commands that boot.py sends."""

import json
import subprocess
import time

from evdev import AbsInfo, UInput
from evdev import ecodes as codes

SIDE = 4095
axis, count = AbsInfo(0, 0, SIDE, 0, 0, 0), AbsInfo(0, 0, 9, 0, 0, 0)
panel = UInput(
    {
        codes.EV_KEY: [codes.BTN_TOUCH],
        codes.EV_ABS: [
            *((code, axis) for code in (codes.ABS_X, codes.ABS_Y, codes.ABS_MT_POSITION_X, codes.ABS_MT_POSITION_Y)),
            (codes.ABS_MT_SLOT, count),
            (codes.ABS_MT_TRACKING_ID, count),
        ],
    },
    "Touch panel",
    input_props=[codes.INPUT_PROP_DIRECT],
)


def touch(path):
    """One finger lands on the first point, and lifts from the last."""
    panel.write(codes.EV_ABS, codes.ABS_MT_TRACKING_ID, 1)
    panel.write(codes.EV_KEY, codes.BTN_TOUCH, 1)
    for x, y in path:
        for code, at in (
            (codes.ABS_MT_POSITION_X, x),
            (codes.ABS_MT_POSITION_Y, y),
            (codes.ABS_X, x),
            (codes.ABS_Y, y),
        ):
            panel.write(codes.EV_ABS, code, round(at * SIDE))
        panel.syn()
        time.sleep(0.05)
    panel.write(codes.EV_ABS, codes.ABS_MT_TRACKING_ID, -1)
    panel.write(codes.EV_KEY, codes.BTN_TOUCH, 0)
    panel.syn()
    return 0, ""


def run(command):
    done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
    return done.returncode, done.stdout


with open("/dev/virtio-ports/agent", "r+b", buffering=0) as port, open(port.fileno(), "wb", closefd=False) as replies:
    replies.write(b'"up"\n')
    replies.flush()
    for line in port:
        action, argument = json.loads(line)
        replies.write(json.dumps({"touch": touch, "run": run}[action](argument)).encode() + b"\n")
        replies.flush()

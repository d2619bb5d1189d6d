"""An emulated arm64 machine with a touch screen, a keyboard, two sound cards and no network."""

import io
import json
import re
import shutil
import socket
import subprocess
import time
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image

PATIENCE = 600  # seconds, for anything
# Address randomisation and the mitigations for real processors' flaws only slow an emulated one.
KERNEL = "console=ttyAMA0 consoleblank=0 quiet systemd.show_status=1 nokaslr norandmaps mitigations=off init_on_alloc=0"
KEYS = {" ": "spc", "\n": "ret"}


def until(found, what, pause=2):
    deadline = time.monotonic() + PATIENCE
    while not (result := found()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(pause)
    return result


def _plain(text):
    return re.sub(r"[^a-z0-9]", "", text.lower())


@lru_cache(maxsize=4)
def _words(grey, size):
    """Each word on a screen, with its place as fractions of the page."""
    light = np.frombuffer(grey, np.uint8).reshape(size[::-1]) > 130
    # Most type is light on dark. Warnings and parchment are dark on a wide, light ground.
    ground = cv2.morphologyEx(light.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    ink = light ^ (cv2.morphologyEx(ground, cv2.MORPH_OPEN, np.ones((29, 301), np.uint8)) > 0)
    # The edges of boxes, and dice, would be taken for type. Letters' tails may touch a frame, so lines go first.
    ink &= cv2.morphologyEx(ink.astype(np.uint8), cv2.MORPH_OPEN, np.ones((1, 61), np.uint8)) == 0
    _, blobs, boxes, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    ink &= ((boxes[:, cv2.CC_STAT_HEIGHT] < 42) & (boxes[:, cv2.CC_STAT_WIDTH] < 150))[blobs]
    image = io.BytesIO()
    Image.fromarray(~ink).save(image, "png")
    table = subprocess.run(
        "tesseract - - --psm 11 tsv".split(), input=image.getvalue(), capture_output=True, check=True
    )
    return [
        (_plain(word), ((int(x) + int(width) / 2) / size[0], (int(y) + int(height) / 2) / size[1]))
        for *_, x, y, width, height, _, word in (row.split("\t") for row in table.stdout.decode().splitlines()[1:])
        if _plain(word)
    ]


class Machine:
    def __init__(self, folder, size):
        self.folder, self.rotation, self._shots, self._touches = folder, 0, 0, 0
        self._sticks = 0
        shutil.rmtree(folder / "screenshots", ignore_errors=True)
        (folder / "screenshots").mkdir()
        (monitor, its_monitor), (agent, its_agent) = socket.socketpair(), socket.socketpair()
        # With icount the guest's clock gives a nanosecond to an instruction, however slow or crowded this machine is.
        # So the unit runs with its real timeouts.
        options = f"""
            -M virt -cpu cortex-a72 -smp 1 -icount shift=0 -m 2000 -nic none -display none -serial file:serial.log
            -kernel vmlinuz -initrd initrd.img -drive file=disk.img,format=raw,if=virtio,cache=unsafe
            -device virtio-gpu-pci,xres={size[0]},yres={size[1]} -device virtio-keyboard-pci
            -audiodev none,id=hdmi -device intel-hda -device hda-output,audiodev=hdmi
            -audiodev wav,id=usb,path=speaker.wav -device qemu-xhci -device usb-audio,audiodev=usb
            -chardev socket,id=monitor,fd={its_monitor.fileno()} -mon monitor,mode=control
            -chardev socket,id=agent,fd={its_agent.fileno()}
            -device virtio-serial-pci -device virtserialport,chardev=agent,name=agent
        """.split()
        self._qemu = subprocess.Popen(
            ["qemu-system-aarch64", *options, "-append", KERNEL],
            cwd=folder,
            pass_fds=(its_monitor.fileno(), its_agent.fileno()),
        )
        for ours, theirs in ((monitor, its_monitor), (agent, its_agent)):
            theirs.close()
            ours.settimeout(PATIENCE)
        self._monitor, self._agent = monitor.makefile("rw"), agent.makefile("rw")
        self._order("qmp_capabilities")

    def _order(self, command, **arguments):
        print(json.dumps({"execute": command, "arguments": arguments}), file=self._monitor, flush=True)
        reply = next(reply for reply in map(json.loads, self._monitor) if {"return", "error"} & set(reply))
        assert "error" not in reply, reply

    def _ask(self, action, argument):
        print(json.dumps([action, argument]), file=self._agent, flush=True)
        return json.loads(self._agent.readline())

    def wait_for_boot(self):
        assert json.loads(self._agent.readline()) == "up"

    def reset(self):
        """As a power cut would: whatever the kernel had not yet written is lost."""
        self._order("system_reset")
        self.wait_for_boot()

    def insert_stick(self):
        self._sticks += 1
        node, file = f"stick{self._sticks}", {"driver": "file", "filename": "stick.img", "locking": "off"}
        self._order("blockdev-add", driver="raw", file=file, **{"node-name": node})
        self._order("device_add", driver="usb-storage", id=node, drive=node)

    def pull_stick(self):
        self._order("device_del", id=f"stick{self._sticks}")
        until(lambda: not self.run("findmnt /media/POTBOY || true"), "the stick to be unmounted")

    def wait_for_power_off(self):
        event = next(reply for reply in map(json.loads, self._monitor) if reply.get("event") == "SHUTDOWN")
        assert event["data"]["reason"] == "guest-shutdown" and self._qemu.wait(60) == 0

    def close(self):
        self._qemu.kill()
        self._qemu.wait()

    def run(self, command):
        status, output = self._ask("run", command)
        assert status == 0, f"{command}: {output}"
        return output.strip()

    def _press(self, *keys):
        self._order("send-key", keys=[{"type": "qcode", "data": key} for key in keys], **{"hold-time": 20})
        time.sleep(0.15)

    def type(self, text):
        for key in text:
            self._press(KEYS.get(key, key))

    def interrupt(self):
        self._press("ctrl", "c")
        until(lambda: self.console().endswith("$"), "the shell's prompt")

    def console(self):
        # The width is vcsa's second byte. Asking the terminal itself fails while it is being hung up.
        return self.run("fold -w $(od -An -tu1 -j1 -N1 /dev/vcsa1) /dev/vcs1")

    def picture(self):
        self._order("screendump", filename="screen.ppm")
        return Image.open(self.folder / "screen.ppm")

    def screenshot(self, name):
        self._shots += 1
        self.picture().save(self.folder / "screenshots" / f"{self._shots:02}-{name}.png")

    def words(self):
        page = self.picture().rotate(self.rotation, expand=True).convert("L")
        return _words(page.tobytes(), page.size)

    def find(self, phrase, words=None):
        """Where a phrase starts, at its lowest place on the screen."""
        words = self.words() if words is None else words
        texts = [word for word, _ in words]
        places = [words[i][1] for i in range(len(words)) if "".join(texts[i : i + 30]).startswith(_plain(phrase))]
        return max(places, key=lambda place: place[1], default=None)

    def see(self, phrase):
        return until(lambda: self.find(phrase), f"{phrase!r} on the screen")

    def drag(self, *path):
        turn = {0: lambda x, y: (x, y), 90: lambda x, y: (1 - y, x), 180: lambda x, y: (1 - x, 1 - y)}
        before = self._body()
        # No finger lands twice on one spot. The kernel would not repeat it, even to a table that has just started.
        self._touches += 1
        off = self._touches % 2 / 1000
        self._ask("touch", [turn[self.rotation](x + off, y + off) for x, y in path])
        until(lambda: self._body() != before, "the screen to answer a touch", 1)

    def _body(self):
        """Without the title's line, where the camera's state changes by itself."""
        page = self.picture().rotate(self.rotation, expand=True)
        return page.crop((0, page.height // 8, *page.size)).tobytes()

    def board(self):
        return self.picture().crop((0, 50, 800, 300)).tobytes()

    def touch(self, phrase):
        self.drag(self.see(phrase))

    def pick(self, phrase):
        """Touches an item of a list, swiping until it is in view."""
        self.drag(until(lambda: self.find(phrase) or self.drag((0.5, 0.62), (0.5, 0.25)), f"{phrase!r} in the list"))

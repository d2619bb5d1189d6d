"""Builds an arm64 Debian root, runs the real installer in it, boots it, and uses it as a player and an owner would.

    sudo python3 tests/appliance/boot.py bookworm /var/tmp/potboy

docs/developing/checks.md says what it needs. Screenshots and logs are left in FOLDER/SUITE.
"""

import argparse
import json
import time
from contextlib import closing
from pathlib import Path

import disk
import numpy as np
from machine import Machine, until

SETTINGS = "/var/lib/potboy/settings.toml"
FILMS = disk.SOURCE / "fixtures/films"
FRAME_RATE = 20


class Evening:
    """Each check starts from where the one before it left off."""

    def __init__(self, machine):
        self.machine = machine

    def service(self, name, unit="potboy"):
        return self.machine.run(f"systemctl show -P {name} {unit}")

    def ledger(self):
        return json.loads(self.machine.run("potboy ledger --json --detail 2>/dev/null"))

    def set(self, key, value):
        self.machine.run(f"sed -i 's|^{key} = .*|{key} = {value}|' {SETTINGS} && sync")

    def load_film(self, name):
        """It is shown from when the camera is next opened."""
        self.film, self.throws = name, json.loads((FILMS / f"{name}.json").read_text())["events"]
        self.machine.run(f"echo {name} 0 >/srv/reel && sync")

    def throw(self, then):
        """Lets the film run on past its next throw, and waits for the board to change and the screen to say `then`."""
        before = self.machine.board()
        machine, frame = self.machine, round((self.throws.pop(0)["t"] + 0.3) * FRAME_RATE)
        machine.run(f"echo {self.film} {frame} >/srv/reel.new && mv /srv/reel.new /srv/reel")

        def read():
            words = machine.words()
            if machine.find("Is this right", words):
                machine.touch("Yes")
            return machine.find(then, words) and machine.board() != before

        until(read, f"{then!r} after a throw")

    def menu(self, *path):
        self.machine.touch("Menu")
        for item in path:
            self.machine.pick(item)

    def restarted(self, before):
        until(lambda: self.service("MainPID") not in (before, "0"), "a new process", 5)

    def is_ready_without_a_login(self):
        machine = self.machine
        machine.wait_for_boot()
        machine.see("Ann: stick or twist")
        assert self.service("ActiveState") == "active" and self.service("NRestarts") == "0"
        assert machine.run("loginctl list-sessions --no-legend") == ""
        machine.screenshot("ready")
        return f"ready at {int(self.service('ActiveEnterTimestampMonotonic')) / 1e6:.0f} s on the guest's clock"

    def has_the_released_night_whole(self):
        before, after = json.loads(self.machine.run("cat /srv/ledger-before.json")), self.ledger()
        assert before["purses"] == {"Ann": -4, "Bob": -4, "Cat": 2}, before
        assert {key: after[key] for key in before} == before, (before, after)
        self.machine.touch("Stick")
        self.machine.see("Ann wins 6 groats")
        self.machine.screenshot("upgraded-night")
        self.machine.touch("Next round")
        self.machine.see("throw the d8")

    def speaks_through_the_usb_speaker(self):
        assert self.machine.run("cat /proc/asound/card0/id") == "Intel"

        def loudest():
            return np.abs(np.fromfile(self.machine.folder / "speaker.wav", np.int16, offset=44)).max(initial=0)

        until(lambda: loudest() > 500, "sound")

    def comes_back_at_the_same_turn_after_a_reset(self):
        machine = self.machine
        self.throws, self.film = json.loads((FILMS / "hands.json").read_text())["events"], "hands"
        self.throw("Cat, throw the d8")
        machine.screenshot("before-reset")
        # A sync here would also save anything that the journal had failed to.
        machine.run("echo hands 0 | dd of=/srv/reel conv=fsync")
        machine.reset()
        machine.see("Cat, throw the d8")
        machine.screenshot("after-reset")

    def is_restarted_by_the_watchdog_when_frozen(self):
        machine = self.machine
        machine.touch("By hand")
        machine.touch("1–2")
        machine.drag((0.125, 0.9))
        machine.see("Ann, throw the d13 for Bob")
        self.load_film("same-face-again")
        frozen = self.service("MainPID")
        machine.run(f"kill -STOP {frozen}")
        self.restarted(frozen)
        assert "Watchdog timeout" in machine.run("journalctl -b -u potboy")
        machine.see("Ready")

    def plays_by_touch_from_a_film(self):
        machine = self.machine
        self.throw("throw the d13 for Bob")
        self.throw("Bob: stick")
        machine.screenshot("playing")
        machine.touch("Stick")
        machine.see("throw the d13 for Cat")
        self.throw("throw the d13 for Cat")
        self.throw("Cat: stick")
        machine.touch("Twist")
        machine.see("throw the d13 for Cat")
        self.throw("throw the d13 for Ann")

    def notices_a_hung_camera(self):
        machine, hung = self.machine, self.service("MainPID")
        machine.run("touch /run/camera-hangs")
        machine.see("No camera")
        machine.screenshot("hung-camera")
        self.load_film("same-face-again")
        machine.run("rm /run/camera-hangs")
        self.restarted(hung)
        machine.see("Ready")

    def finishes_the_round(self):
        machine = self.machine
        self.throw("Cat, throw the d13 for Ann")
        self.throw("Ann: stick or twist")
        machine.touch("Twist")
        machine.see("throw the d13 for Ann")
        self.throw("Bob wins 6 groats with 16")
        machine.screenshot("won")
        assert self.ledger()["purses"] == {"Ann": 0, "Bob": 0, "Cat": 0}

    def backs_up_to_a_usb_stick_that_may_be_pulled_out(self):
        machine, running = self.machine, self.service("MainPID")
        machine.insert_stick()
        until(lambda: machine.run("findmnt /media/POTBOY || true"), "the stick to be mounted", 0.2)
        machine.pull_stick()
        machine.insert_stick()
        until(lambda: machine.run("ls /media/POTBOY/potboy-*.zip 2>/dev/null || true"), "a backup on the stick")
        machine.see("USB stick has a backup")
        machine.screenshot("stick")
        machine.pull_stick()
        assert self.service("MainPID") == running

    def restores_a_fresh_install_from_the_stick(self):
        machine, before = self.machine, self.ledger()
        machine.insert_stick()  # so that it is there before the service is
        machine.run(f"systemctl stop potboy && rm /var/lib/potboy/journal.db* {SETTINGS} && systemctl start potboy")
        machine.see("Restore it?")
        machine.screenshot("restore")
        machine.touch("Yes")
        machine.see("The backup is restored")
        assert self.ledger() == before and "groat" in machine.run(f"cat {SETTINGS}")
        machine.see("USB stick has a backup")
        machine.pull_stick()

    def keeps_settings_made_by_touch(self):
        machine = self.machine
        self.menu("Settings")
        machine.screenshot("settings")
        machine.pick("Screen: Upright")
        machine.pick("Quarter turn right")
        machine.rotation = 90
        machine.see("Screen: Quarter")
        machine.screenshot("turned")
        saved = machine.run(f"cat {SETTINGS}")
        assert "rotation = 90" in saved and '"groat"  # as at the fair' in saved and "# Degrees clockwise" in saved
        machine.pick("Screen: Quarter")
        machine.pick("Upright")
        machine.rotation = 0
        machine.see("Screen: Upright")
        machine.pick("Check the table")
        machine.see("Buttons FAILS")
        machine.screenshot("doctor")
        machine.touch("Done")

    def gives_the_owner_a_console(self):
        machine = self.machine
        machine.pick("Login prompt")
        machine.see("You need a keyboard")
        machine.screenshot("to-the-console")
        machine.touch("Yes")
        for prompt, answer in (("login:", "owner"), ("Password:", "tavern"), ("owner@potboy", "sudo potboy doctor")):
            until(lambda prompt=prompt: prompt in machine.console(), prompt, 8)
            machine.type(answer + "\n")
        until(lambda: " storage " in machine.console(), "the doctor's report", 10)
        machine.screenshot("console")
        report = machine.console()
        assert "Permission denied" not in report and "test line went to Audio" in report and "ok   camera" in report, (
            report
        )
        machine.interrupt()  # its timing of the reader would take minutes here

    def says_so_when_it_keeps_crashing_and_tries_again(self):
        machine, library = self.machine, "/usr/lib/python3/dist-packages/numpy/__init__.py"
        machine.run(f"cp -p {library} /srv/kept && echo 'raise SystemError(\"a damaged card\")' >{library}")
        self.set("source", '"picam"')
        self.set("piper_model", '"/home/owner/voice.onnx"')
        machine.type("exit\n")
        until(lambda: "KEEPS STOPPING" in machine.console(), "the screen for a lasting crash", 5)
        assert "a damaged card" in machine.console()
        machine.screenshot("lasting-crash")
        machine.run(f"cp -p /srv/kept {library}")
        until(lambda: self.service("ActiveState") == "active", "the table to come back by itself", 20)

    def comes_up_and_names_wrong_settings(self):
        machine = self.machine
        machine.see("picam")
        machine.screenshot("wrong-settings")
        assert "/home/owner/voice.onnx" in machine.run("journalctl -b -u potboy")
        assert self.service("ActiveState") == "active"

    def powers_off(self):
        machine = self.machine
        assert machine.run("systemctl --failed --no-legend") == ""
        (machine.folder / "journal.log").write_text(machine.run("journalctl -u potboy -u potboy-console"))
        self.menu("Shut down")
        machine.see("Shut down?")
        machine.screenshot("shut-down")
        machine.touch("Yes")
        machine.wait_for_power_off()


CHECKS = [
    Evening.is_ready_without_a_login,
    Evening.has_the_released_night_whole,
    Evening.speaks_through_the_usb_speaker,
    Evening.comes_back_at_the_same_turn_after_a_reset,
    Evening.is_restarted_by_the_watchdog_when_frozen,
    Evening.plays_by_touch_from_a_film,
    Evening.notices_a_hung_camera,
    Evening.finishes_the_round,
    Evening.backs_up_to_a_usb_stick_that_may_be_pulled_out,
    Evening.restores_a_fresh_install_from_the_stick,
    Evening.keeps_settings_made_by_touch,
    Evening.gives_the_owner_a_console,
    Evening.says_so_when_it_keeps_crashing_and_tries_again,
    Evening.comes_up_and_names_wrong_settings,
    Evening.powers_off,
]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suite", choices=("bookworm", "trixie"))
    parser.add_argument("folder", type=Path, help="where the root is kept between runs")
    args, started = parser.parse_args(), time.monotonic()
    folder = args.folder.resolve() / args.suite

    def passed(what, more=None):
        print(f"{time.monotonic() - started:5.0f} s  ok  {what}{f': {more}' if more else ''}", flush=True)

    disk.build(args.suite, folder)
    passed("installs, uninstalls and upgrades")
    with closing(Machine(folder, (800, 480))) as machine:
        evening = Evening(machine)
        for check in CHECKS:
            try:
                passed(check.__name__.replace("_", " "), check(evening))
            except (AssertionError, OSError):
                machine.screenshot("FAILED")
                (folder / "journal.log").write_text(machine.run("journalctl"))
                raise
    print(f"{len(CHECKS) + 1} passed, 0 failed. Look at {folder / 'screenshots'}.")


if __name__ == "__main__":
    main()

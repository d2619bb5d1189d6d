#!/bin/sh
# Installs or upgrades Potboy on Raspberry Pi OS. The data in /var/lib/potboy is kept.
set -eu
umask 022

[ "$(id -u)" = 0 ] || { echo "Run this with sudo." >&2; exit 2; }
[ $# = 0 ] || { echo "This takes no arguments." >&2; exit 2; }
source=$(cd "$(dirname "$0")/.." && pwd)
state=/var/lib/potboy
changes=/var/lib/potboy-install  # what was changed outside our own files, for uninstall.sh

# Every library comes from apt. pip's OpenCV would bring numpy 2, which breaks the camera on Bookworm.
packages="python3-venv python3-pip python3-setuptools python3-wheel python3-numpy python3-opencv python3-pygame
    python3-tomlkit python3-pil python3-platformdirs python3-tqdm python3-gpiozero python3-picamera2 python3-lgpio
    python3-babel python3-reportlab python3-aiohttp python3-ifaddr python3-jinja2 python3-limits python3-segno
    python3-bidi fonts-symbola dnsmasq-base
    espeak-ng alsa-utils fontconfig fonts-droid-fallback libegl1 libgles2 libgbm1 libgl1-mesa-dri polkitd"
# shellcheck disable=SC2086  # the list is meant to be split
if [ "$(dpkg-query -W -f '${db:Status-Status}\n' $packages 2>&1 | sort -u)" != installed ]; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $packages
fi

# The new program is built aside, so a failed upgrade leaves the old one running.
build=$(mktemp -d)
trap 'rm -rf "$build" /opt/potboy.new' EXIT
(cd "$source" && cp -R pyproject.toml README.md LICENSE games vision hardware display potboy "$build")
chmod -R a+rX "$build"
/usr/bin/python3 -m venv --clear --without-pip --system-site-packages /opt/potboy.new
/opt/potboy.new/bin/python -m pip install --quiet --no-deps --no-index --no-build-isolation "$build"
/opt/potboy.new/bin/python -P -c 'import potboy.cli.table, potboy.phones.server.main'
install -m 755 "$source/systemd/stopped.sh" /opt/potboy.new/
install -m 644 "$source/systemd/console.issue" /opt/potboy.new/

for group in video render input gpio audio; do
    getent group "$group" >/dev/null || groupadd --system "$group"  # a missing one would stop the service starting
done
getent passwd potboy >/dev/null || useradd --system --user-group --home-dir "$state" --shell /usr/sbin/nologin potboy
usermod --append --groups video,render,input,gpio,audio potboy
mkdir -p "$state/games" "$state/voices" /media "$changes"
[ -e "$state/settings.toml" ] || cp "$source/potboy/config/settings.toml" "$state/"
chown -R potboy:potboy "$state"

running() { [ -d /run/systemd/system ]; }
if running && systemctl is-active --quiet potboy; then systemctl stop potboy; fi
rm -rf /opt/potboy
mv /opt/potboy.new /opt/potboy
install -m 755 "$source/systemd/potboy.sh" /usr/local/bin/potboy
install -D -m 644 -t /etc/systemd/system "$source"/systemd/potboy*.service "$source/systemd/media-POTBOY.mount"
install -D -m 644 "$source/systemd/potboy.rules" /etc/polkit-1/rules.d/50-potboy.rules
systemctl enable potboy media-POTBOY.mount

cmdline=/boot/firmware/cmdline.txt
if [ -f "$cmdline" ] && ! grep -qw consoleblank=0 "$cmdline"; then
    sed -i '1s/[[:space:]]*$/ consoleblank=0/' "$cmdline"
    touch "$changes/consoleblank"
fi
# The usual Wi-Fi firmware takes about 7 phones on a hotspot, and the minimal one about 19.
minimal=$(update-alternatives --list cyfmac43455-sdio.bin 2>/dev/null | grep -m 1 minimal || true)
if [ -n "$minimal" ] && ! update-alternatives --query cyfmac43455-sdio.bin | grep -q '^Value:.*minimal'; then
    update-alternatives --set cyfmac43455-sdio.bin "$minimal"
    touch "$changes/firmware"
fi
# Potboy draws straight to the screen, which a desktop would own.
if [ "$(systemctl get-default)" = graphical.target ] && [ -L /etc/systemd/system/display-manager.service ]; then
    systemctl set-default multi-user.target
    touch "$changes/desktop"
    echo "The Pi now starts into Potboy in place of the desktop. uninstall.sh puts the desktop back."
fi

if running; then
    systemctl daemon-reload
    # A desktop owns the screen. At the table's own console, starting would end the login that runs this.
    systemctl is-active --quiet display-manager potboy-console || systemctl start --no-block potboy
fi
echo "Potboy is installed, and starts at power-on. Restart now: sudo reboot"

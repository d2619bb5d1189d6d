#!/bin/sh
# Removes Potboy. The journal, settings and taught dice stay in /var/lib/potboy unless --purge is given.
set -eu

[ "$(id -u)" = 0 ] || { echo "Run this with sudo." >&2; exit 2; }
case "$*" in "" | --purge) ;; *) echo "The only option is --purge." >&2; exit 2 ;; esac
changes=/var/lib/potboy-install

if [ -e /etc/systemd/system/potboy.service ]; then
    if [ -d /run/systemd/system ]; then systemctl stop potboy; fi
    systemctl disable potboy
fi
if [ -e /etc/systemd/system/media-POTBOY.mount ]; then systemctl disable media-POTBOY.mount; fi
if command -v nmcli >/dev/null; then nmcli connection delete id potboy-hotspot >/dev/null 2>&1 || true; fi
if [ -e "$changes/consoleblank" ]; then sed -i '1s/ consoleblank=0//' /boot/firmware/cmdline.txt; fi
if [ -e "$changes/firmware" ]; then update-alternatives --auto cyfmac43455-sdio.bin; fi
if [ -e "$changes/desktop" ]; then systemctl set-default graphical.target; fi
rm -rf /opt/potboy "$changes" /usr/local/bin/potboy /etc/systemd/system/potboy.service \
    /etc/systemd/system/potboy-console.service /etc/systemd/system/potboy-hotspot@.service \
    /etc/systemd/system/potboy-clock@.service /etc/systemd/system/media-POTBOY.mount /etc/polkit-1/rules.d/50-potboy.rules
if [ -d /run/systemd/system ]; then systemctl daemon-reload; fi

if [ "$*" = --purge ]; then
    rm -rf /var/lib/potboy
    if getent passwd potboy >/dev/null; then userdel potboy; fi
    echo "Potboy and its data are removed."
else
    echo "Potboy is removed. Its data is still in /var/lib/potboy."
fi

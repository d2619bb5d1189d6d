#!/bin/sh
# Inside a Debian root: installs, plays, upgrades and uninstalls. Only Raspberry Pi's own parts are stand-ins.
set -eux
[ -d /src/systemd ] || { echo "Run this through debian-root.sh." >&2; exit 2; }
cd /

for name in python3-picamera2 python3-lgpio; do
    mkdir -p "/tmp/$name/DEBIAN"
    printf 'Package: %s\nVersion: 99\nArchitecture: all\nMaintainer: Potboy\nDescription: empty stand-in\n' "$name" \
        >"/tmp/$name/DEBIAN/control"
    dpkg-deb --build "/tmp/$name" "/tmp/$name.deb"
    dpkg -i "/tmp/$name.deb"
done
mkdir -p /boot/firmware
echo "console=tty1 rootwait" >/boot/firmware/cmdline.txt
ln -sf /lib/systemd/system/lightdm.service /etc/systemd/system/display-manager.service
systemctl set-default graphical.target

/src/systemd/install.sh
[ "$(systemctl is-enabled potboy)" = enabled ]
[ "$(systemctl get-default)" = multi-user.target ]
/opt/potboy/bin/python -c 'import cv2, numpy; assert all(m.__file__.startswith("/usr/lib/") for m in (cv2, numpy))'
potboy demo --auto | grep -E 'wins|rolls over'
echo "roll 4" | potboy play dreidel --players Ann,Bob --script - --journal /var/lib/potboy/journal.db
[ "$(stat -c %U /var/lib/potboy/journal.db)" = potboy ]
sed -i 's/^coin = .*/coin = "groat"/' /var/lib/potboy/settings.toml

# The table itself, unprivileged and from /, with no screen, camera or buttons: it must last until it is told to stop.
status=0
POTBOY_APPLIANCE=1 timeout --kill-after 3 8 potboy || status=$?
[ "$status" = 124 ]

/src/systemd/install.sh
potboy ledger | grep "Bob pays Ann 1 groat"
[ "$(cat /boot/firmware/cmdline.txt)" = "console=tty1 rootwait consoleblank=0" ]

/src/systemd/uninstall.sh
[ ! -e /opt/potboy ]
[ ! -e /etc/systemd/system/potboy.service ]
[ -s /var/lib/potboy/journal.db ]
[ "$(cat /boot/firmware/cmdline.txt)" = "console=tty1 rootwait" ]
[ "$(systemctl get-default)" = graphical.target ]
/src/systemd/uninstall.sh --purge
[ ! -e /var/lib/potboy ]
echo "The installer passed."

#!/bin/sh
# Inside the arm64 root: a first install and an uninstall, then the release in /released with a night stored, and an upgrade.
set -eux
[ -d /released/systemd ] || { echo "Run this through boot.py." >&2; exit 2; }
cd /

mkdir -p /boot/firmware
echo "console=tty1 rootwait" >/boot/firmware/cmdline.txt
ln -sf /lib/systemd/system/lightdm.service /etc/systemd/system/display-manager.service
systemctl set-default graphical.target

/src/systemd/install.sh
[ "$(systemctl is-enabled potboy)" = enabled ]
[ "$(systemctl get-default)" = multi-user.target ]
[ "$(stat -c %U /var/lib/potboy/settings.toml)" = potboy ]
[ -z "$(find /opt/potboy -name 'numpy*' -o -name 'cv2*')" ]

/src/systemd/uninstall.sh
[ -z "$(find /opt /etc /usr/local -iname '*potboy*')" ]
[ -s /var/lib/potboy/settings.toml ]
[ "$(cat /boot/firmware/cmdline.txt)" = "console=tty1 rootwait" ]
[ "$(systemctl get-default)" = graphical.target ]
/src/systemd/uninstall.sh --purge
[ ! -e /var/lib/potboy ]

/released/systemd/install.sh
# A round that Cat wins, and one left at the dealer's call.
printf '%s\n' "roll 2" "roll 7" "roll 10" "roll 10" "call stick" "roll 9" "roll 9" "call stick" "roll 8" "roll 9" "call stick" \
    "roll 7" "roll 2" "roll 9" "roll 8" "call stick" "roll 9" "roll 7" "call stick" "roll 10" "roll 9" |
    potboy play blackjack --players Ann,Bob,Cat --stake 2 --script - --journal /var/lib/potboy/journal.db
sed -i 's/^coin = .*/coin = "groat"  # as at the fair/' /var/lib/potboy/settings.toml
potboy ledger --json --detail >/srv/ledger-before.json

/src/systemd/install.sh
[ "$(cat /boot/firmware/cmdline.txt)" = "console=tty1 rootwait consoleblank=0" ]
rm /etc/systemd/system/display-manager.service

# The owner, as Raspberry Pi OS makes one, and the test's own agent.
useradd --create-home --shell /bin/bash owner
chmod 700 /home/owner
echo owner:tavern | chpasswd
echo "owner ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers.d/owner
echo potboy >/etc/hostname
echo "127.0.0.1 localhost potboy" >/etc/hosts
echo uinput >/etc/modules-load.d/uinput.conf
cat >/etc/systemd/system/agent.service <<END
[Unit]
Requires=dev-virtio\x2dports-agent.device
After=dev-virtio\x2dports-agent.device
[Service]
ExecStart=/usr/bin/python3 /src/tests/appliance/guest/agent.py
[Install]
WantedBy=multi-user.target
END
systemctl enable agent
systemctl mask serial-getty@ttyAMA0 apt-daily.timer apt-daily-upgrade.timer ldconfig systemd-hwdb-update

#!/bin/sh
# Runs a script of this folder inside a Debian root, which it makes if need be. Needs root and debootstrap.
#   debian-root.sh trixie /tmp/trixie check-camera.sh
# MIRROR names a Debian mirror other than debootstrap's own.
set -eu
suite=$1 root=$2 script=$3
source=$(cd "$(dirname "$0")/../.." && pwd)

if [ ! -e "$root/usr/bin/apt-get" ]; then
    debootstrap --variant=minbase --include=systemd "$suite" "$root" ${MIRROR:+"$MIRROR"}
fi
cp /etc/hosts /etc/resolv.conf "$root/etc/"
printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d"  # no package may start a service here
chmod +x "$root/usr/sbin/policy-rc.d"
rm -rf "$root/src"
mkdir "$root/src"
(cd "$source" && git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$root/src")
if [ "$script" = check-camera.sh ]; then
    python3 -m pip download --quiet --no-deps --dest "$root/src/wheels" picamera2==0.3.38 videodev2
fi
chroot "$root" /usr/bin/env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin LANG=C.UTF-8 /bin/sh "/src/tests/appliance/$script"

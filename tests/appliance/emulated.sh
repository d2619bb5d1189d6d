#!/bin/sh
# Runs a command where arm64 programs work, with /proc and /dev mounted in ROOT, and with no network.
#   emulated.sh ROOT COMMAND...
# All this is in namespaces of its own, so the machine's binfmt_misc and mounts are untouched. That needs Linux 6.7.
# QEMU_USER names a static qemu-aarch64 that is not on the PATH.
set -eu

if [ "$1" != --inside ]; then
    # unshare alone would map one user, and packages need many. So the child waits while we write its maps.
    unshare --user sh -c 'until grep -q . /proc/self/gid_map; do sleep 0.05; done; exec "$@"' - \
        unshare --mount --net --uts --ipc --pid --fork --kill-child "$0" --inside "$@" &
    while [ "$(readlink /proc/$!/ns/user)" = "$(readlink /proc/$$/ns/user)" ]; do sleep 0.05; done
    echo "0 0 65536" >/proc/$!/uid_map
    echo "0 0 65536" >/proc/$!/gid_map
    wait $!
    exit
fi

root=$2
shift 2
elf='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
mkdir -p "$root/proc" "$root/dev"
mount -t proc proc "$root/proc"
mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc
printf '%s\n' ":arm64:M::$elf:$mask:${QEMU_USER:-$(command -v qemu-aarch64-static)}:F" >/proc/sys/fs/binfmt_misc/register
mount -t tmpfs -o mode=755 tmpfs "$root/dev"
for name in null zero random urandom; do touch "$root/dev/$name" && mount --bind "/dev/$name" "$root/dev/$name"; done
ln -s /proc/self/fd "$root/dev/fd"
env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C.UTF-8 DEBIAN_FRONTEND=noninteractive QEMU_CPU=cortex-a72 "$@"

#!/bin/sh
# Makes an arm64 Debian root in FOLDER/root, or adds to it the packages that it lacks. boot.py runs this.
#   arm64-root.sh SUITE FOLDER PACKAGE...
# This machine's apt and dpkg fetch and unpack, and only the packages' own scripts are emulated.
# MIRROR names a Debian mirror other than deb.debian.org.
set -eu
suite=$1 folder=$2
shift 2
here=$(cd "$(dirname "$0")" && pwd)
root=$folder/root apt=$folder/apt
export DEBIAN_FRONTEND=noninteractive LC_ALL=C.UTF-8

if [ -f "$folder/packages" ] && [ "$(cat "$folder/packages")" = "$*" ]; then exit 0; fi
[ -f "$folder/packages" ] || rm -rf "$root"  # left by a first run that was cut short
mkdir -p "$apt/lists/partial" "$apt/archives/partial" "$apt/none" "$root/var/lib/dpkg"
touch "$root/var/lib/dpkg/status"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${MIRROR:-http://deb.debian.org/debian} $suite main" \
    >"$apt/sources.list"
cat >"$apt/apt.conf" <<END
APT { Architecture "arm64"; Architectures { "arm64"; }; Install-Recommends "false"; Sandbox::User "root"; };
Acquire::Languages "none";
Dir::Cache "$apt";
Dir::State { lists "$apt/lists"; status "$root/var/lib/dpkg/status"; extended_states "$apt/states"; };
Dir::Etc { sourcelist "$apt/sources.list"; sourceparts "$apt/none"; parts "$apt/none"; preferencesparts "$apt/none"; };
END
arm_apt() { APT_CONFIG="$apt/apt.conf" apt-get --quiet --yes "$@"; }
fetch() { rm -f "$apt"/archives/*.deb && arm_apt install --download-only "$@"; }
extract() { dpkg-deb --fsys-tarfile "$1" | tar -x --keep-directory-symlink -C "$2"; }
emulated() { "$here/emulated.sh" "$root" "$@"; }
unpack() {
    emulated dpkg --root="$root" --log=/dev/null --force-depends --force-architecture --force-unsafe-io --no-triggers \
        --path-exclude='/usr/share/doc/*' --path-exclude='/usr/share/man/*' --path-exclude='/usr/share/locale/*' --unpack "$@"
}
configure() { emulated chroot "$root" dpkg --force-depends --force-unsafe-io --configure "$@"; }

arm_apt update
if [ ! -f "$folder/packages" ]; then
    merged=
    [ "$suite" != bookworm ] || merged=usr-is-merged
    fetch '?essential' mawk apt ${merged:+"$merged"}
    for name in bin sbin lib; do mkdir -p "$root/usr/$name" && ln -s "usr/$name" "$root/$name"; done
    for deb in "$apt"/archives/*.deb; do extract "$deb" "$root"; done
    ln -s mawk "$root/usr/bin/awk"
    printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d"  # no package may start a service
    chmod +x "$root/usr/sbin/policy-rc.d"
    unpack "$apt"/archives/base-passwd_*.deb
    configure base-passwd
    unpack "$apt"/archives/*.deb
    rm -f "$root/var/lib/dpkg/arch"  # it names this machine's architecture
    configure --pending

    # The kernel is only unpacked, since qemu loads it itself.
    fetch linux-image-arm64 busybox-static
    rm -rf "$folder/kernel" && mkdir "$folder/kernel"
    for deb in "$apt"/archives/linux-image-[0-9]*.deb "$apt"/archives/busybox-static_*.deb; do extract "$deb" "$folder/kernel"; done
    : >"$folder/packages"
fi

fetch "$@"
if [ -n "$(find "$apt/archives" -name '*.deb')" ]; then
    unpack "$apt"/archives/*.deb
    rm -f "$root/var/lib/dpkg/arch"
    # Compiling every Python file would take most of the time. Those in use are compiled when first imported.
    compilers=$(ls "$root"/usr/bin/py3compile "$root"/usr/lib/python3.*/py_compile.py)
    for file in $compilers; do [ -e "$file.kept" ] || cp -p "$file" "$file.kept"; echo '#!/bin/true' >"$file"; done
    configure --pending
    for file in $compilers; do mv "$file.kept" "$file"; done
fi
rm -f "$apt"/archives/*.deb
echo "$*" >"$folder/packages"

"""Builds what the emulator boots: a kernel, an initrd, and a disk on which the real installer has run."""

import re
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parent.parent
RELEASE = "8f23370"  # the commit that is upgraded from
STAND_INS = ("python3-picamera2", "python3-lgpio")  # Raspberry Pi's own, which Debian lacks
SYSTEM = "systemd systemd-sysv udev dbus libpam-systemd kmod login sudo python3-evdev".split()
FOR_THE_DISK = ("virtio_pci", "virtio_blk", "crc32c_generic", "ext4")
DRIVERS = (*FOR_THE_DISK, *"virtio_gpu virtio_input virtio_console evdev uinput xhci_pci".split())
STICK = ("usb_storage", "sd_mod", "vfat", "nls_cp437", "nls_ascii", "nls_utf8")
SOUND = ("snd_hda_intel", "snd_hda_codec_generic", "snd_usb_audio")
WARM_UP = """
import contextlib, pkgutil
for name in '''numpy cv2 pygame gpiozero evdev tomlkit tqdm platformdirs PIL.ImageOps sqlite3 venv setuptools.build_meta
        wheel.bdist_wheel pip._internal.commands.install pip._internal.resolution.resolvelib.resolver'''.split():
    with contextlib.suppress(ImportError):
        pkgutil.resolve_name(name)
"""


def run(*command, **options):
    return subprocess.run([str(word) for word in command], check=True, **options)


def installers_packages():
    return re.search(r'^packages="([^"]*)"', (SOURCE / "systemd/install.sh").read_text(), re.M)[1].split()


def inside(root, *command, log):
    run(HERE / "emulated.sh", root, "chroot", root, *command, stdout=log, stderr=log)


def build(suite, folder):
    """The bare root is kept in `folder` for the next run. The rest is made afresh."""
    folder.mkdir(parents=True, exist_ok=True)
    root = folder / "installed"
    with (folder / "install.log").open("w") as log:
        packages = [name for name in installers_packages() if name not in STAND_INS]
        run(HERE / "arm64-root.sh", suite, folder, *SYSTEM, *packages, stdout=log, stderr=log)
        # This compiles the Python files that apt would have, or at least those in use.
        inside(folder / "root", "python3", "-c", WARM_UP, log=log)
        shutil.rmtree(root, ignore_errors=True)
        run("cp", "-a", folder / "root", root)
        _add_sources(root)
        _add_stand_ins(root, log)
        inside(root, "/src/tests/appliance/guest/install.sh", log=log)
        _add_kernel(folder, root)
    (root / "srv/reel").write_text("hands 0")
    (folder / "disk.img").unlink(missing_ok=True)
    run("mke2fs", "-q", "-t", "ext4", "-d", root, folder / "disk.img", "3G", stdout=subprocess.DEVNULL)
    shutil.rmtree(root)
    (folder / "stick.img").unlink(missing_ok=True)
    run("mkfs.vfat", "-C", "-n", "POTBOY", folder / "stick.img", 65536, stdout=subprocess.DEVNULL)


def _add_sources(root):
    for name in ("src", "released"):
        (root / name).mkdir()
    files = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=SOURCE, capture_output=True)
    run("xargs", "-0", "cp", "--parents", "-t", root / "src", cwd=SOURCE, input=files.stdout)
    run(
        "tar",
        "-x",
        "-C",
        root / "released",
        input=run("git", "archive", RELEASE, cwd=SOURCE, capture_output=True).stdout,
    )


def _add_stand_ins(root, log):
    """They go in a repository inside the root, from which the installer's own apt-get takes them."""
    repository = root / "srv/stand-ins"
    for name in STAND_INS:
        (repository / name / "DEBIAN").mkdir(parents=True)
        control = f"Package: {name}\nVersion: 99\nArchitecture: all\nMaintainer: Potboy\nDescription: stand-in\n"
        (repository / name / "DEBIAN/control").write_text(control)
        module = HERE / "guest" / f"{name.removeprefix('python3-')}.py"
        if module.exists():
            run("install", "-D", "-m", "644", "-t", repository / name / "usr/lib/python3/dist-packages", module)
        package = repository / f"{name}.deb"
        run("dpkg-deb", "--build", repository / name, package, stdout=log)
        digest = run("sha256sum", package, capture_output=True, text=True).stdout.split()[0]
        with (repository / "Packages").open("a") as index:
            print(f"{control}Filename: ./{name}.deb\nSize: {package.stat().st_size}\nSHA256: {digest}\n", file=index)
    (root / "etc/apt/sources.list").write_text("deb [trusted=yes] file:/srv/stand-ins ./\n")


def _add_kernel(folder, root):
    """Only the drivers in use go on the disk. Those needed to mount it go in the initrd."""
    kernel, initrd = folder / "kernel", folder / "initrd"
    if not (kernel / "lib").exists():
        (kernel / "lib").symlink_to("usr/lib")
    [modules] = (kernel / "lib/modules").iterdir()
    if not (modules / "modules.dep").exists():
        run("depmod", "-b", kernel, modules.name)

    def files(names):
        listed = run("modprobe", "-d", kernel, "-S", modules.name, "-aD", *names, capture_output=True, text=True).stdout
        return list(dict.fromkeys(map(Path, re.findall(r"^insmod (\S+)", listed, re.M))))

    for file in (*files(DRIVERS + SOUND + STICK), *modules.glob("modules.*")):
        run("install", "-D", "-m", "644", file, root / "usr" / file.relative_to(kernel))
    shutil.rmtree(initrd, ignore_errors=True)
    for name in ("dev", "root"):
        (initrd / name).mkdir(parents=True)
    shutil.copy(next(kernel.glob("**/bin/busybox")), initrd)
    needed = [Path(shutil.copy(file, initrd)).name for file in files(FOR_THE_DISK)]
    (initrd / "init").write_text(
        "#!/busybox sh\n/busybox mount -t devtmpfs dev /dev\n"
        + "".join(f"/busybox insmod /{name}\n" for name in needed)
        + "/busybox mount -t ext4 /dev/vda /root\nexec /busybox switch_root /root /sbin/init\n"
    )
    (initrd / "init").chmod(0o755)
    run("sh", "-c", "find . | cpio --quiet -o -H newc >../initrd.img", cwd=initrd)
    shutil.copy(next(kernel.glob("boot/vmlinuz-*")), folder / "vmlinuz")

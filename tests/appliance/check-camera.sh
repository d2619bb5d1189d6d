#!/bin/sh
# Inside a Debian Trixie root: runs our camera adapter against the real Picamera2, on libcamera's virtual camera.
set -eux
[ -d /src/wheels ] || { echo "Run this through debian-root.sh." >&2; exit 2; }
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3-libcamera libcamera-ipa python3-opencv \
    python3-pip python3-pil python3-piexif python3-av python3-jsonschema python3-tqdm python3-libarchive-c
python3 -m pip install --quiet --no-deps --no-index --upgrade --target /tmp/picamera2 /src/wheels/picamera2-* /src/wheels/videodev2-*
PYTHONPATH=/src:/tmp/picamera2 python3 /src/tests/appliance/virtual_camera.py

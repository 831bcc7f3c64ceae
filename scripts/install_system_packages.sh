#!/bin/sh
# Install the Debian packages that the tests need, unless they are there already:
#   chromium, fonts-dejavu-core    the pages of the studio and the dart game
#   fonts-lohit-deva,
#   fonts-wqy-microhei             Devanagari and Chinese labels in rendered videos
#   mosquitto                      MQTT actions
#   jackd2                         MIDI, on a machine with no sound card
#   xvfb, x11-utils                key presses, and xev, the window that receives them
#   libusb-1.0-0                   the RealSense SDK
#   gcc, libc6-dev                 evdev, which pynput needs and which comes as source
set -eu
packages="chromium fonts-dejavu-core fonts-lohit-deva fonts-wqy-microhei mosquitto jackd2 xvfb x11-utils libusb-1.0-0 gcc libc6-dev"

if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get. Install this system's equivalents of: $packages" >&2
    exit 1
fi

missing=
for package in $packages; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ "$(id -u)" = 0 ]; then
    as_root=
elif [ -t 0 ]; then
    as_root=sudo
else
    as_root="sudo -n" # nobody is there to type a password
fi
echo "Installing for the tests:$missing" >&2
$as_root apt-get update -qq
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends $missing >/dev/null

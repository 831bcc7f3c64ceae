#!/bin/bash
# Run pytest on Windows' Python under Wine, with this script's arguments. See docs/install.md.
# PIP is a pip of this machine. Everything else is kept in .venv-windows.
set -euo pipefail
cd "$(dirname "$0")/.."
home=$PWD/.venv-windows
site=$home/python/Lib/site-packages

for program in wine micromamba; do
    command -v $program >/dev/null || { echo "Install $program first." >&2 && exit 1; }
done

export WINEPREFIX=$home/wine WINEDEBUG=-all
# Wine's own C runtime lacks functions that NumPy needs. Its offer to install .NET is declined.
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml="

if ! cmp -s constraints.txt "$home/installed"; then
    echo "Setting up Windows' Python in $home" >&2
    rm -rf "$home/python" "$home/installed"
    CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --prefix "$home/python" \
        --platform win-64 --override-channels --channel conda-forge python=3.11
    rm -rf "${home:?}/python/lib" # laid out for Linux, and would hide Lib
    # pip judges dependencies by the system that it runs on, so they are listed and not resolved.
    { grep -v '^evdev=' constraints.txt && echo colorama && echo pip; } >"$home/requirements.txt"
    ${PIP:-python3 -m pip} install --quiet --disable-pip-version-check --no-compile --no-deps --upgrade \
        --target "$site" --platform win_amd64 --python-version 3.11 --only-binary :all: \
        --requirement "$home/requirements.txt" .
    rm -r "$site/gestrel" # only its metadata is wanted: the tests run the code in src
    echo ../../../../src >"$site/gestrel.pth"
    wine winecfg -v win10
    cp constraints.txt "$home/installed"
fi

# pip under Wine does not share this machine's settings, so lend it the networks if they are here.
networks=${GESTREL_NETWORKS:-${XDG_CACHE_HOME:-$HOME/.cache}/gestrel/networks}
[ ! -d "$networks" ] || export GESTREL_NETWORKS=Z:$networks
unset PYTHONPATH DISPLAY

# Python under Wine can use only pipes as its standard streams.
true | wine "$home/python/python.exe" -m pytest "$@" 2>&1 | cat

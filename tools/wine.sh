#!/usr/bin/env bash
# Run Python for Windows on Linux, with this checkout importable. The first call sets it up, in some 3 GB.
#
#   tools/wine.sh -m wekaseco compare examples/data/loans.arff
#   tools/wine.sh -m pytest
#
# It needs Debian's wine and wine64, micromamba, and python3 with venv. WEKASECO_WINE names the folder.
# Under Wine 8, Python cannot start with its output sent to a file; send it through a pipe.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
home=${WEKASECO_WINE:-$HOME/.cache/wekaseco-wine}
python="$home/prefix/drive_c/python"

# Wine's own C library lacks functions that NumPy needs, so take the one that comes with Python.
export WINEPREFIX="$home/prefix" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=;ucrtbase=n,b"
export WINEPATH='C:\python;C:\python\Library\bin;C:\jdk\Library\lib\jvm\bin'
# These would lead to programs and code for Linux.
unset JAVA_HOME WEKASECO_CACHE PYTHONPATH
wine=$(command -v /usr/lib/wine/wine64 || command -v wine)

if [ ! -e "$home/ready" ]; then
    mkdir -p "$WINEPREFIX"
    "$wine" wineboot --init
    "$wine" winecfg -v win10
    create=(micromamba create --yes --quiet --platform win-64 --channel conda-forge)
    "${create[@]}" --prefix "$python" python=3.11 pip
    "${create[@]}" --prefix "$WINEPREFIX/drive_c/jdk" openjdk=17 # to build the plugin
    python3 -m venv "$home/installer"
    "$home/installer/bin/pip" install --quiet uv
    # Unlike pip, uv also takes the packages that are needed only on Windows.
    "$home/installer/bin/uv" pip install --quiet --link-mode copy --target "$python/Lib/site-packages" \
        --python-platform windows --python-version 3.11 --requirements "$root/pyproject.toml" --extra test
    touch "$home/ready"
fi
"$wine" winepath --windows "$root" >"$python/Lib/site-packages/wekaseco.pth"
exec "$wine" "$python/python.exe" "$@"

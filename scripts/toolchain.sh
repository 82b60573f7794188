#!/bin/sh
# Says plainly when Python or Node is missing or too old. In shell, because it cannot count on either.
#   toolchain.sh python [COMMAND]   prints the Python to use
#   toolchain.sh node

fail() {
    echo "$*" >&2
    exit 1
}

found() {
    if command -v "$1" >/dev/null 2>&1; then echo "$1 here is $("$1" --version 2>&1)"; else echo "there is no $1 on PATH"; fi
}

case "$1" in
python)
    for python in ${2:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || continue
        "$python" -c 'import ensurepip' 2>/dev/null ||
            fail "$python cannot make a virtual environment. On Debian and Ubuntu: sudo apt-get install python3-venv"
        echo "$python"
        exit 0
    done
    fail "Fleetfire needs Python 3.11 or later, and $(found "${2:-python3}"). Install it, or name one: make PYTHON=/path/to/python"
    ;;
node)
    node -e 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)' 2>/dev/null ||
        fail "Building the web app needs Node 20 or later, and $(found node). Install it, then try again."
    command -v npm >/dev/null 2>&1 ||
        fail "Building the web app needs npm, which usually comes with Node. Install it, then try again."
    ;;
*)
    fail "Usage: $0 python [COMMAND] | node"
    ;;
esac

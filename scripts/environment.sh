# shellcheck shell=bash
# The checkout's own Python environment. A step leaves its stamp only when it is whole, so an
# interrupted one is done again, and a finished one costs nothing.

venv=${checkout:?}/.venv
stamps=$venv/stamps

say() { printf '%s\n' "$*" >&2; }

fail() {
    say "Error: $*"
    exit 1
}

is_pi() { grep -qs "Raspberry Pi" "${COMPANION_ROOT:-}/proc/device-tree/model"; }

# Prints the path of a Python 3.11 or later that is not itself in a virtual environment.
find_python() {
    local candidate candidates=(python3 python3.13 python3.12 python3.11 python3.14 python)
    # Only the system's Python has the system's lgpio.
    if is_pi; then candidates=(/usr/bin/python3 "${candidates[@]}"); fi
    if [ -n "${PYTHON:-}" ]; then candidates=("$PYTHON"); fi
    for candidate in "${candidates[@]}"; do
        "$candidate" -c 'import sys; assert sys.version_info >= (3, 11); print(sys._base_executable)' \
            2>/dev/null && return
    done
    fail "Python 3.11 or later is needed. Install it, or name it: PYTHON=/path/to/python3 ./setup.sh"
}

stamped() { [ -f "$stamps/$1" ] && [ "$(cat "$stamps/$1")" = "$2" ]; }
stamp() { printf '%s\n' "$2" >"$stamps/$1"; }

python_id() { "$venv/bin/python" -V 2>/dev/null || echo none; }
lock_id() { cksum <"$checkout/requirements/$1.txt"; }
project_id() { echo "$checkout $(cksum <"$checkout/pyproject.toml")"; }

is_prepared() {
    local lock
    stamped python "$(python_id)" && stamped project "$(project_id)" || return
    for lock in "$@"; do
        stamped "$lock" "$(lock_id "$lock")" || return
    done
}

pip_install() {
    "$venv/bin/python" -I -m pip install -qq --disable-pip-version-check --no-deps \
        --force-reinstall --prefer-binary --no-warn-script-location "$@" >&2
}

make_venv() {
    local python flags=(--prompt companion)
    python=$(find_python) || exit
    "$python" -c 'import ensurepip, venv' 2>/dev/null ||
        fail "This Python cannot make environments. Run: sudo apt install python3-venv"
    if is_pi; then
        flags+=(--system-site-packages)
        "$python" -c 'import importlib.util as u; assert u.find_spec("lgpio")' 2>/dev/null ||
            say "For buttons on the Pi's pins, run: sudo apt install python3-lgpio"
    fi
    # An environment that somebody else made here is added to, unless it is broken.
    if [ -d "$stamps" ] || [ "$(python_id)" = none ]; then rm -rf "$venv"; fi
    say "Making a Python environment in $venv. This happens once, and needs the internet."
    mkdir -p "$stamps"
    "$python" -m venv "${flags[@]}" "$venv" >&2 || fail "Could not make $venv."
}

install_lock() {
    stamped "$1" "$(lock_id "$1")" && return
    say "Installing the $1 packages…"
    rm -f "$stamps/$1"
    (cd "$checkout/requirements" && pip_install -r "$1.txt") ||
        fail "The $1 packages did not install. Check the network and the disk, then try again."
    stamp "$1" "$(lock_id "$1")"
}

# This needs no network, so a checkout can be moved anywhere.
link_project() {
    stamped project "$(project_id)" && return
    (cd "$checkout" && pip_install --no-index --no-build-isolation --editable .) ||
        fail "Table Companion did not install. Delete $venv, then try again."
    # Where Python is told to keep no bytecode, every start would otherwise compile it all again.
    (cd "$checkout" && "$venv/bin/python" -I -m compileall -q companion vision web >&2) || true
    stamp project "$(project_id)"
}

# A link is made in one step, and can name the process that holds it.
take_turn() {
    local holder told=''
    [ -w "$checkout" ] || fail "Cannot write to $checkout. Copy it to a folder of your own."
    until ln -s $$ "$venv-busy" 2>/dev/null; do
        if ! holder=$(readlink "$venv-busy"); then
            ln -s $$ "$venv-busy" || fail "Cannot make links in $checkout. Try another disk."
            return
        fi
        if kill -0 "$holder" 2>/dev/null; then
            [ -n "$told" ] || say "Waiting for another setup.sh. If there is none, delete $venv-busy."
            told=yes
            sleep 1
        else
            rm -f "$venv-busy"
        fi
    done
}

# The arguments name the locks that are wanted beside the usual ones.
prepare_environment() {
    local lock
    set -- build runtime "$@"
    is_prepared "$@" && return
    take_turn
    stamped python "$(python_id)" || make_venv
    for lock in "$@"; do install_lock "$lock"; done
    link_project
    stamp python "$(python_id)"
    rm -f "$venv-busy"
}

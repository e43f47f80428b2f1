# shellcheck shell=bash
# Each version is built beside the one that runs. `current` moves to it only once it is whole,
# and moves back if it does not start.

release='' previous=''

build_release() {
    local lock number=1 locks=()
    previous=$(readlink "${home:?}/current") || previous=''
    [ -z "$previous" ] || number=$((${previous##*/} + 1))
    release=$home/releases/$number
    local pip=("$release/bin/python" -I -m pip install -qq --disable-pip-version-check
        --no-cache-dir --no-deps --force-reinstall --prefer-binary)
    for lock in build runtime ${voice:+voice}; do
        locks+=(-r "${checkout:?}/requirements/$lock.txt")
    done
    heading "Building this version in $release"
    step rm -rf "$release"
    if ! {
        step "${root?}/usr/bin/python3" -m venv --system-site-packages "$release" &&
            step "${pip[@]}" "${locks[@]}" &&
            step "${pip[@]}" --no-index --no-build-isolation "$checkout" &&
            step "$release/bin/python" -I -c 'import companion.cli.serve'
    }; then
        step rm -rf "$release"
        fail "This version could not be built.${previous:+ The one before it is still running.}"
    fi
    [ -z "$voice" ] || step touch "$release/voice"
    sed "s/ @VOICE@/${voice:+ --voice}/" "${templates:?}/table.service" | put 644 "$release/unit"
}

# Each release keeps the unit that suits it. systemctl returns once the table is serving.
start_release() {
    step ln -sfn "$1" "$home/next" &&
        step mv -fT "$home/next" "$home/current" &&
        step install -D -m 644 "$1/unit" "${unit:?}" &&
        step sync &&
        step systemctl daemon-reload &&
        step systemctl enable "${NAME:?}" &&
        step systemctl restart "$NAME"
}

switch_release() {
    local old
    heading "Starting the table"
    if ! start_release "$release"; then
        step journalctl --unit "$NAME" --lines 10 --no-pager || say "There is no log."
        [ -n "$previous" ] || fail "The table did not start. The lines above say why."
        heading "Going back to the version before"
        start_release "$previous" || fail "Neither version starts. The lines above say why."
        step rm -rf "$release"
        fail "The new version did not start, so the one before it is running again."
    fi
    for old in "$home"/releases/*; do
        [ ! -e "$old" ] || [ "$old" = "$release" ] || [ "$old" = "$previous" ] || step rm -rf "$old"
    done
}

# shellcheck shell=bash
# `./setup.sh install` and `uninstall`. Every change goes through `step` or `put`, which is how
# --dry-run shows them all. COMPANION_ROOT is put before every path of the system.

root=${COMPANION_ROOT:-}
NAME=table-companion
home=$root/opt/$NAME
data=$root/var/lib/$NAME
settings=$root/etc/$NAME
unit=$root/etc/systemd/system/$NAME.service
udev_rule=$root/etc/udev/rules.d/70-$NAME.rules
polkit_rule=$root/etc/polkit-1/rules.d/60-$NAME.rules
avahi_service=$root/etc/avahi/services/$NAME.service
launcher=$root/usr/local/bin/companion
templates=${checkout:?}/scripts/system

dry_run='' hotspot='' voice='' host_name=''

# shellcheck source=scripts/release.sh
. "$checkout/scripts/release.sh"
# shellcheck source=scripts/network.sh
. "$checkout/scripts/network.sh"

heading() { printf '\n%s\n' "$*"; }

step() {
    printf '  $'
    printf ' %q' "$@"
    echo
    [ -n "$dry_run" ] || "$@"
}

# Replaces the file $2, with mode $1, by standard input, all at once.
put() {
    echo "  write $2"
    if [ -n "$dry_run" ]; then
        sed 's/^/    | /'
    else
        mkdir -p "$(dirname "$2")"
        (umask 077 && cat >"$2.new") && chmod "$1" "$2.new" && mv -f "$2.new" "$2"
    fi
}

read_flags() {
    local action=$1
    shift
    while [ $# -gt 0 ]; do
        case $action:$1 in
            *:--dry-run) dry_run=yes ;;
            *:-h | *:--help) usage && exit ;;
            install:--hotspot) hotspot=yes ;;
            install:--voice) voice=yes ;;
            install:--name)
                host_name=${2:-}
                [[ $host_name =~ ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$ ]] ||
                    fail "--name takes small letters, digits and hyphens, such as: --name table"
                shift
                ;;
            *) fail "$action has no flag \"$1\". See ./setup.sh --help." ;;
        esac
        shift
    done
}

check_machine() {
    is_pi || fail "This is not a Raspberry Pi. Use ./setup.sh run here, or add --dry-run to look."
    [ "$(dpkg --print-architecture)" = arm64 ] || fail "This needs 64-bit Raspberry Pi OS."
    "$root/usr/bin/python3" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "This needs Raspberry Pi OS Bookworm or later, for its Python 3.11."
}

install_packages() {
    local packages=(python3-venv python3-lgpio avahi-daemon polkitd espeak-ng)
    [ -z "$voice" ] || packages+=(libportaudio2)
    [ -z "$hotspot" ] || packages+=(network-manager dnsmasq-base)
    [ -x "$root/usr/bin/rpicam-vid" ] || packages+=(rpicam-apps-lite)
    heading "Installing the system's packages"
    step apt-get update -qq || say "Trying the package lists that are here."
    step env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
        "${packages[@]}" || fail "The packages did not install. Is the Pi on the internet?"
}

add_user() {
    heading "Giving the table a user of its own, who may use the devices"
    getent passwd $NAME >/dev/null ||
        step useradd --system --user-group --no-create-home --home-dir "$data" \
            --shell /usr/sbin/nologin $NAME
    step groupadd --force --system gpio
    step usermod --append --groups gpio,video,dialout,audio $NAME
    put 644 "$udev_rule" <"$templates/udev.rules"
    step udevadm control --reload
    step udevadm trigger --subsystem-match=tty --subsystem-match=gpio
    put 644 "$polkit_rule" <"$templates/polkit.rules"
    put 755 "$launcher" <"$templates/companion"
    [ -e "$settings/options" ] || put 600 "$settings/options" <"$templates/options"
}

print_card() {
    local card=$PWD/$NAME-card.pdf
    heading "Making the card to print"
    if step "$launcher" card --out "$card"; then
        step chown "${SUDO_UID:-0}:${SUDO_GID:-0}" "$card" || say "The card belongs to root."
    else
        say "The card could not be saved here. Download it from the System page."
    fi
}

install_appliance() {
    # An upgrade keeps what was asked for before.
    [ ! -e "$home/current/voice" ] || voice=yes
    [ ! -e "$settings/hotspot" ] || hotspot=yes
    if [ -z "$dry_run" ]; then
        check_machine
        [ -z "$hotspot" ] || check_wifi_country
    fi
    install_packages
    build_release
    add_user
    name_the_pi
    [ -z "$hotspot" ] || prepare_hotspot
    switch_release
    print_card
    [ -z "$hotspot" ] || start_hotspot
    [ -n "$dry_run" ] || heading "Installed. The table now starts whenever the Pi does."
}

uninstall_appliance() {
    [ -n "$dry_run" ] || [ -e "$home" ] || fail "Table Companion is not installed here."
    heading "Removing the table"
    if [ -n "$dry_run" ] || [ -e "$unit" ]; then step systemctl disable --now $NAME; fi
    step rm -f "$unit" "$udev_rule" "$polkit_rule" "$avahi_service" "$launcher"
    step rm -rf "$home"
    step systemctl daemon-reload
    step udevadm control --reload
    heading "The games, decks and backups stay in $data, and so does their user."
    [ ! -e "$settings/hotspot" ] || remove_hotspot
}

appliance() {
    read_flags "$@"
    if [ -n "$dry_run" ]; then
        echo "A dry run: these are the steps, and none is taken."
    elif [ "$(id -u)" -ne 0 ]; then
        [ "$1" = uninstall ] || check_machine
        exec sudo -- "$BASH" "$checkout/setup.sh" "$@"
    fi
    umask 022
    "$1_appliance"
}

#!/bin/sh
# systemd runs this whenever the table has stopped. After three crashes in ten minutes it puts up a screen that says so.
# That is plain text on the console, since Python or the graphics may be what is broken.
set -eu
folder=${1:-/run/potboy}
fbcon=${2:-/sys/class/graphics/fbcon}
mkdir -p "$folder"

if [ "$SERVICE_RESULT" = success ]; then
    rm -f "$folder/crashes"
    exit 0
fi
now=$(cut -d. -f1 /proc/uptime)
echo "$now" >>"$folder/crashes"
[ "$(awk -v since=$((now - 600)) '$1 > since' "$folder/crashes" | wc -l)" -ge 3 ] || exit 0

journalctl --sync || true
{
    printf 'The cause was: %s (%s). Its last words were:\n\n' "$SERVICE_RESULT" "${EXIT_STATUS:-}"
    # agetty would take a backslash for a command.
    journalctl --quiet --output cat --lines 3 "_SYSTEMD_INVOCATION_ID=$INVOCATION_ID" _TRANSPORT=stdout |
        tr -cd '[:print:]\n' | cut -c 1-200 | sed 's/\\/\\\\/g; s/^/    /'
    printf '\nThe command "journalctl -u potboy" has the rest.\n'
    # Last, so that long lines cannot push it off a small screen.
    printf '\n\\e{reverse}  POTBOY KEEPS STOPPING  \\e{reset}\n'
    printf 'The journal is kept, and it is safe to switch off.\n'
} >"$folder/fault.issue"
# Turned as the table is, and in larger type. Failing at either must not lose the screen.
degrees=$(sed -nE 's/^[[:space:]]*rotation[[:space:]]*=[[:space:]]*(90|180|270)([^0-9].*)?$/\1/p' "${POTBOY_HOME:-}/settings.toml" | head -n 1)
echo $((${degrees:-0} / 90)) >"$fbcon/rotate_all" || true
setfont -C /dev/tty1 Lat15-TerminusBold24x12 || true
systemctl --no-block start potboy-console.service

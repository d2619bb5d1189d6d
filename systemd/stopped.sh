#!/bin/sh
# systemd runs this whenever the table has stopped. After three crashes in ten minutes it puts up a screen that says so.
# That is plain text on the console, since Python or the graphics may be what is broken.
set -eu
folder=${1:-/run/potboy}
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
    printf '\n\\e{reverse}  POTBOY KEEPS STOPPING  \\e{reset}\n\n'
    printf 'The journal is kept, and it is safe to switch off.\n'
    printf 'The cause was: %s (%s). Its last words were:\n\n' "$SERVICE_RESULT" "${EXIT_STATUS:-}"
    # agetty would take a backslash for a command.
    journalctl --quiet --output cat --lines 3 "_SYSTEMD_INVOCATION_ID=$INVOCATION_ID" _TRANSPORT=stdout |
        tr -cd '[:print:]\n' | cut -c 1-200 | sed 's/\\/\\\\/g; s/^/    /'
    printf '\nThe command "journalctl -u potboy" has the rest.\n'
} >"$folder/fault.issue"
systemctl --no-block start potboy-console.service

#!/bin/sh
# Installed as /usr/local/bin/potboy. With sudo it acts on the table's own data, as the table's own user.
if [ "$(id -u)" = 0 ]; then
    exec setpriv --reuid potboy --regid potboy --init-groups env HOME=/var/lib/potboy POTBOY_HOME=/var/lib/potboy \
        /opt/potboy/bin/python -P -m potboy "$@"
fi
exec /opt/potboy/bin/python -P -m potboy "$@"

#!/bin/sh
# Installed as /usr/local/bin/potboy. With sudo it acts on the table's own data, as the table's own user.
state=/var/lib/potboy
if [ "$(id -u)" = 0 ]; then
    set -- setpriv --reuid potboy --regid potboy --init-groups env HOME=$state POTBOY_HOME=$state \
        /opt/potboy/bin/python -P -m potboy "$@"
    if ! setpriv --reuid potboy --regid potboy --init-groups test -x "$PWD"; then
        echo "potboy: the table's user may not enter $PWD, so file names are taken from $state." >&2
        cd $state || exit 2
    fi
    exec "$@"
fi
exec /opt/potboy/bin/python -P -m potboy "$@"

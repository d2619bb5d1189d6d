#!/usr/bin/env bash
# Brings every catalogue up to date with the code. Given a language's code, it first starts a catalogue for that.
set -euo pipefail
cd "$(dirname "$0")/../../.."

template=$(mktemp)
trap 'rm -f "$template"' EXIT
find games display potboy -name '*.py' | LC_ALL=C sort |
    xgettext --files-from=- --from-code=UTF-8 --output=- --add-location=file --no-wrap --package-name=Potboy \
        --add-comments=Translators: --keyword= --keyword=phrase --keyword=plural:1,2 --keyword=term:1c,2 |
    sed '/^"POT-Creation-Date:/d' >"$template"

for code in "$@"; do
    [ -e "potboy/text/locale/$code.po" ] ||
        msginit --no-translator --no-wrap --locale="$code.UTF-8" --input="$template" --output="potboy/text/locale/$code.po"
done
for catalogue in potboy/text/locale/*.po; do
    msgmerge --quiet --no-wrap --add-location=file "$catalogue" "$template" |
        msgattrib --no-obsolete --no-wrap --output-file="$catalogue.new"
    mv "$catalogue.new" "$catalogue"
    msgfmt --check-format --statistics --verbose --output-file=/dev/null "$catalogue"
done

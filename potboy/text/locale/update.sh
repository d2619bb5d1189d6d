#!/usr/bin/env bash
# Brings every catalogue up to date with the code. Given a language's code, it first starts a catalogue for that.
set -euo pipefail
cd "$(dirname "$0")/../../.."

template=$(mktemp) pages=$(mktemp --suffix=.pot)
trap 'rm -f "$template" "$pages"' EXIT
keywords=("--keyword=phrase" "--keyword=plural:1,2" "--keyword=term:1c,2")
# xgettext reads the Python, but not the phones' Jinja pages.
python3 -m babel.messages.frontend --quiet extract --mapping-file=<(echo '[jinja2: **.html]') --omit-header \
    --no-default-keywords "${keywords[@]}" --output-file="$pages" potboy
sed -i '1i msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n' "$pages"
{ find games display potboy -name '*.py' | LC_ALL=C sort; echo "$pages"; } |
    xgettext --files-from=- --from-code=UTF-8 --output=- --add-location=file --no-wrap --package-name=Potboy \
        --add-comments=Translators: --keyword= "${keywords[@]}" |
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

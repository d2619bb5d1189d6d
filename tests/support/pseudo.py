"""A pseudo-locale. Every letter is accented, so a plain one was never translated, and every message is longer."""

import re
from gettext import NullTranslations
from string import ascii_letters

from potboy.text import languages

CODE = "eo"  # a real one, which Babel can name
LONGER = 0.3
_ACCENTED = str.maketrans(ascii_letters, "áḅçḍéḟĝĥíĵķḷṃñóṗɋŕšţúṽŵẋýžÁḄÇḌÉḞĜĤÍĴĶḶṂÑÓṖǪŔŠŢÚṼŴẊÝŽ")
_BLANK = re.compile(r"(\{\w+\})")


def _stretched(words):
    """By doubling vowels, so that its words grow as German's do."""
    letters, added = [], 0
    for place, letter in enumerate(words, 1):
        twice = letter in "aeiou" and added + 1 <= place * LONGER
        letters, added = [*letters, letter * (1 + twice)], added + twice
    return "".join(letters).translate(_ACCENTED)


class Translations(NullTranslations):
    def gettext(self, message):
        return "".join(part if _BLANK.fullmatch(part) else _stretched(part) for part in _BLANK.split(message))

    def ngettext(self, one, several, count):
        return self.gettext(one if count == 1 else several)

    def pgettext(self, context, message):
        return self.gettext(message)


def install(monkeypatch):
    codes, real = languages.codes(), languages.translations
    monkeypatch.setattr(languages, "codes", lambda: [*codes, CODE])
    monkeypatch.setattr(languages, "translations", lambda code: Translations() if code == CODE else real(code))


def untranslated(text, names=()):
    """The words that still have plain letters, but for `names` and the names of dice."""
    for name in sorted(names, key=len, reverse=True):
        text = re.sub(rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])", " ", text)
    return re.findall(r"[A-Za-z]+", re.sub(r"\bd\d+\b", " ", text))

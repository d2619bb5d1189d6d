"""Words as data. A `Phrase` is a whole sentence with named blanks, which a `Language` fills in last of all."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from gettext import NullTranslations


@dataclass(frozen=True)
class Phrase:
    """The English `template` is also gettext's key. With a `plural`, the value `count` chooses between the two."""

    template: str
    values: Mapping[str, "Blank"]
    plural: str = ""
    context: str = ""

    def __str__(self) -> str:
        return ENGLISH.say(self)

    def filled(self, **values: "Blank") -> "Phrase":
        """For a phrase that was made with its blanks empty."""
        return Phrase(self.template, values, self.plural, self.context)


@dataclass(frozen=True)
class Coins:
    """An amount, to be said in the table's own coin."""

    count: int


Text = str | Phrase  # a plain string is somebody's own words, such as a name, and is never translated
Blank = Text | Coins | int | tuple["Blank", ...]


def phrase(template: str, /, **values: Blank) -> Phrase:
    return Phrase(template, values)


def plural(one: str, several: str, count: int, /, **values: Blank) -> Phrase:
    return Phrase(one, {"count": count, **values}, several)


def term(context: str, word: str, /) -> Phrase:
    """A word that another language may need to tell from its twin, as a king the pile from a king the card."""
    return Phrase(word, {}, context=context)


def listed(items: Iterable[Blank], joiner: str = "and") -> Phrase:
    *most, last = items
    if not most:
        return phrase("{last}", last=last)
    if joiner == "or":
        return phrase("{most} or {last}", most=tuple(most), last=last)
    return phrase("{most} and {last}", most=tuple(most), last=last)


def as_text(words: object) -> Text:
    """Whatever a game gave for words."""
    return words if isinstance(words, Phrase) else str(words)


@dataclass(frozen=True)
class Language:
    """`coin` and `coins` are what the table calls its money, if it has a name of its own. `chips` are never money."""

    translations: NullTranslations = field(default_factory=NullTranslations)
    coin: str = ""
    coins: str = ""
    code: str = "en"
    chips: bool = False

    def say(self, text: Blank) -> str:
        if isinstance(text, Phrase):
            return self._template(text).format_map({name: self.say(value) for name, value in text.values.items()})
        if isinstance(text, Coins):
            if self.chips:
                return self.say(plural("{count} chip", "{count} chips", text.count))
            if not self.coin and text.count == 1:
                # Translators: spell the number out if a voice would give the digit the wrong gender.
                return self.say(phrase("1 coin"))
            if not self.coin:
                return self.say(plural("{count} coin", "{count} coins", text.count))
            return self.say(plural("{count} {one}", "{count} {several}", text.count, **self._money()))
        return ", ".join(map(self.say, text)) if isinstance(text, tuple) else str(text)

    def _template(self, text: Phrase) -> str:
        if text.plural and isinstance(count := text.values.get("count"), int):
            return self.translations.ngettext(text.template, text.plural, abs(count))
        if text.context:
            return self.translations.pgettext(text.context, text.template)
        return self.translations.gettext(text.template)

    def _money(self) -> dict[str, str]:
        return {"one": self.coin, "several": self.coins or self.coin + "s"}

    def sentence(self, text: Text) -> str:
        """A clause, such as the reason for a refusal, made to stand alone."""
        words = self.say(text)
        return words[:1].upper() + words[1:] + ("" if words.endswith((".", "?", "!")) else ".")

    def in_coin(self, words: str) -> str:
        """A house game's own words, in which "3 coins" is promised the table's name for them."""
        if self.chips:
            return re.sub(r"\b(\d{1,9}) coins?\b", lambda found: self.say(Coins(int(found[1]))), words)
        if not self.coin:
            return words
        return re.sub(r"(?<=\d )coin(s?)\b", lambda found: self._money()["several" if found[1] else "one"], words)


ENGLISH = Language()


def signed(coins: int) -> str:
    """With a true minus sign."""
    return str(coins).replace("-", "−")


def count(number: int, noun: str) -> str:
    """For the command line's reports, which are in English only."""
    return f"{number} {noun}" + ("" if abs(number) == 1 else "s")

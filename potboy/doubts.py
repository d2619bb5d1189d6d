"""What stands in the way of a sure reading, in words."""

from vision.reading import Doubt, Reading

_DICE = {
    Doubt.UNCLEAR: "The die is hard to read.",
    Doubt.UNREAD: "Something landed that will not read.",
    Doubt.MAYBE_PIECE: "Something else may be a die.",
    Doubt.COCKED: "The die is cocked.",
    Doubt.CUT_OFF: "The die is partly out of view.",
    Doubt.WRONG_KIND: "That is not a {kind}.",
    Doubt.CROWDED: "Too many dice are in view.",
    Doubt.TOO_DIM: "Nothing shows, but the picture is dark.",
    Doubt.HELD: "A hand may be holding the die.",
    Doubt.TIPPED: "The die turned over where it lay.",
    Doubt.UNMOVED: "One die hardly moved.",
    Doubt.SAME_AGAIN: "This may be the last throw, moved.",
    Doubt.TOO_FEW: "Only {seen} of the {count} dice came to rest in view.",
    Doubt.TOO_MANY: "{seen} dice were thrown, not {count}.",
}
_CARDS = _DICE | {
    Doubt.UNCLEAR: "A card is hard to read.",
    Doubt.UNREAD: "A card will not read.",
    Doubt.MAYBE_PIECE: "Something else may be a card.",
    Doubt.CUT_OFF: "A card is partly out of view.",
    Doubt.CROWDED: "Too many cards are in view.",
    Doubt.TOO_FEW: "Only {seen} of {count} cards can be seen.",
}


def note(reading: Reading) -> str:
    request, cards = reading.request, reading.request.kind == "cards"
    if reading.doubt is None:
        return "" if reading.values else "No card is in view." if cards else "No die is in view."
    sentence = (_CARDS if cards else _DICE)[reading.doubt]
    return sentence.format(kind=request.kind, seen=len(reading.values), count=request.count)

"""Makes the sheets' font from the screen's: `python -m training.print_font`.

ReportLab embeds only TrueType outlines. The licence reserves the typeface's name, so the converted copy has another.
"""

from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

FONTS = Path(__file__).parent.parent / "display" / "fonts"
PRIVATE_USE = range(0xE000, 0xF900)
TOLERANCE = 0.5  # font units


def main() -> None:
    source = TTFont(FONTS / "LinLibertine_RZ.otf")
    letters = {code: name for code, name in source.getBestCmap().items() if code not in PRIVATE_USE}
    shapes, glyphs = source.getGlyphSet(), {}
    for name in dict.fromkeys([".notdef", *letters.values()]):
        pen = TTGlyphPen(None)
        shapes[name].draw(Cu2QuPen(pen, TOLERANCE, reverse_direction=True))
        glyphs[name] = pen.glyph()
    font = FontBuilder(source["head"].unitsPerEm, isTTF=True)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(letters)
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics({name: (shapes[name].width, glyph.xMin) for name, glyph in glyphs.items()})
    font.setupHorizontalHeader(ascent=source["hhea"].ascent, descent=source["hhea"].descent)
    credit = {"copyright": source["name"].getDebugName(0), "licenseDescription": "SIL Open Font License 1.1"}
    font.setupNameTable({"familyName": "Potboy Print", "styleName": "Regular", "psName": "PotboyPrint", **credit})
    font.setupOS2(sTypoAscender=source["hhea"].ascent, sTypoDescender=source["hhea"].descent, fsType=0)
    font.setupPost(keepGlyphNames=False)
    font.save(FONTS / "PotboyPrint.ttf")


if __name__ == "__main__":
    main()

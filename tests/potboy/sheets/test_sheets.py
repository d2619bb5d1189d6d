"""The printed sheets, read back from their PDF."""

import shutil
from io import BytesIO
from math import hypot

import pytest
from pypdf import PdfReader
from support import pseudo
from support.helpers import ROOT

from games.engine import cards
from games.engine.game import Game
from games.rules import maw
from games.rules.catalogue import GAMES
from potboy import sheets
from potboy.config import paths
from potboy.config.settings import Settings
from potboy.sheets import styles


def pages(data):
    return PdfReader(BytesIO(data)).pages


def runs(page):
    """Each piece of text, with its face, its size as printed, and its place."""
    found, font = [], []

    def visit(operator, operands, matrix, line):
        if operator == b"Tf":
            font[:] = page["/Resources"]["/Font"][operands[0]]["/BaseFont"], float(operands[1])
        elif operator == b"Tj":
            x, y = (line[4] * matrix[axis] + line[5] * matrix[2 + axis] + matrix[4 + axis] for axis in (0, 1))
            text = operands[0].decode("latin-1") if isinstance(operands[0], bytes) else operands[0]
            found.append((text, font[0], font[1] * hypot(*matrix[:2]) * hypot(*line[:2]), x, y))

    page.extract_text(visitor_operand_before=visit)
    return found


def squeezed(text):
    return "".join(text.split())


def text_of(found):
    return squeezed("".join(page.extract_text() for page in found))


def house_game(title, text):
    return Game(key="ours", title=title, seats=(2, 4), play=lambda table: iter(()), text=text)


@pytest.mark.slow
@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
@pytest.mark.parametrize("language", ["en", "de", "fr"])
def test_every_game_has_two_full_pages_in_our_type_at_18_points_or_more(language, paper, size):
    settings = Settings(language=language, paper=paper)
    found, say = pages(sheets.pdf(list(GAMES.values()), settings)), settings.wording.say
    assert len(found) == 1 + 2 * len(GAMES) + 4
    for page in found:
        assert (round(page.mediabox.width), round(page.mediabox.height)) == size
        assert all(face.endswith(styles.FACE) and points >= 18 for _, face, points, _, _ in runs(page))
    for place, game in enumerate(GAMES.values()):
        book, printed = game.book, text_of(found[1 + 2 * place : 3 + 2 * place])
        parts = [book.title, book.origin, book.needs, book.aim, book.deal, *book.rules, *book.in_force({}), book.credit]
        parts += [*(term.meaning for term in book.terms), *(picture.caption for picture in book.example)]
        assert [part for part in map(say, parts) if squeezed(part) not in printed] == []


@pytest.mark.slow
def test_no_word_on_a_sheet_escapes_translation(monkeypatch):
    pseudo.install(monkeypatch)
    found = pages(sheets.pdf(list(GAMES.values()), Settings(), pseudo.CODE))
    assert [word for page in found for word in pseudo.untranslated(page.extract_text())] == []


def test_the_contents_lead_to_each_sheet():
    reader = PdfReader(BytesIO(sheets.pdf([GAMES["ruff"], GAMES["dublets"]], Settings())))
    outline = [(entry.title, reader.get_destination_page_number(entry) + 1) for entry in reader.outline]
    assert outline == [
        ("Tavern games", 1),
        ("Ruff", 2),
        ("Dublets", 4),
        ("The Dublets board", 6),
        ("The four buttons", 7),
    ]
    assert "Ruff2Dublets4TheDubletsboard6" in text_of(reader.pages[:1])


def test_the_gluckhaus_board_has_its_rooms_in_their_storeys():
    rooms = [run for run in runs(pages(sheets.pdf([GAMES["gluckhaus"]], Settings()))[-1]) if run[0].isdigit()]
    downwards = sorted(rooms, key=lambda run: (-round(run[4]), run[3]))
    assert " ".join(run[0] for run in downwards) == "12 9 10 11 6 7 8 5 3 2"


@pytest.mark.parametrize(
    ("language", "spades"), [("en", "5♠J♠A♥A♠K♠Q♠2♠"), ("de", "5♠B♠A♥A♠K♠D♠2♠"), ("fr", "5♠V♠A♥A♠R♠D♠2♠")]
)
def test_maws_ranking_is_the_games_own_in_the_languages_letters(language, spades):
    printed = text_of(pages(sheets.pdf([GAMES["maw"]], Settings(), language))[-1:])
    assert spades in printed
    signs = dict(zip("SHDC", "♠♥♦♣", strict=True))
    for suit in cards.SUITS if language == "en" else ():
        for trumps in (suit, ""):
            assert "".join(name[:-1] + signs[name[-1]] for name in maw.ranking(suit, trumps)) in printed


@pytest.mark.slow
def test_the_command_prints_this_tables_house_rules_and_house_games(potboy, tmp_path):
    paths.house_games().mkdir(parents=True)
    shutil.copy(ROOT / "examples" / "high_roller.py", paths.house_games())
    paths.settings().write_text('[table]\npaper = "letter"\n[rules.blackjack]\nace = 1')
    assert potboy("rules", "--pdf", tmp_path / "all.pdf") == (0, "", "")
    found = pages((tmp_path / "all.pdf").read_bytes())
    printed = text_of(found)
    assert found[0].mediabox.width == 612 and "HighRoller☙❧Ahousegame" in printed
    assert "Athrowof1istheace." in printed and "Athrowof11istheace." not in printed
    assert potboy("rules", "Black Jack", "--pdf", tmp_path / "one.pdf", "--paper", "A4", "--language", "de")[0] == 0
    found = pages((tmp_path / "one.pdf").read_bytes())
    assert round(found[0].mediabox.width) == 595 and len(found) == 2 and "Die1istdasAss." in text_of(found)


def test_a_sheet_is_refused_for_a_wrong_house_rule_or_a_place_that_cannot_be_written(potboy, refused, tmp_path):
    assert "No such file" in refused("rules", "maw", "--pdf", tmp_path / "missing" / "maw.pdf")
    paths.folder().mkdir()
    paths.settings().write_text("[rules.dreidel]\nshin = 3")
    assert "shin" in refused("rules", "dreidel", "--pdf", tmp_path / "d.pdf") and not (tmp_path / "d.pdf").exists()
    assert potboy("rules", "dreidel")[0] == potboy("rules", "maw", "--pdf", tmp_path / "maw.pdf")[0] == 0


def test_a_house_games_words_stay_text():
    rule = '<b>Bold</b> &amp; <img src="/etc/hostname"/> {player} (x)\\'
    printed = text_of(pages(sheets.pdf([house_game("<i>Ours</i>", f"{rule}\nA mug: \U0001f37a\x00")], Settings())))
    assert squeezed(rule) in printed and "<i>Ours</i>" in printed and "Amug:[1F37A]" in printed


@pytest.mark.slow
@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("", ""),
        ("Long " * 60, "Short."),
        ("W" * 200, "W" * 3000),
        ("Essay", "word " * 3000),
        ("Many", "\n".join(f"Rule {number}." for number in range(300))),
    ],
    ids=["empty", "long title", "unbroken", "one long rule", "many rules"],
)
def test_any_house_game_is_printed_whole_and_within_the_border(title, text):
    found = pages(sheets.pdf([house_game(title, text), GAMES["ruff"]], Settings()))
    printed = [run for page in found[1:-2] for run in runs(page)]
    assert all(points >= 18 and 15 < x < 580 and 15 < y < 827 for _, _, points, x, y in printed)
    body = text_of(found[1:-2])
    assert all(body.count(word[0]) >= (title + text).count(word[0]) for word in set((title + text).split()))
    assert squeezed(title) in body and all(squeezed(line)[:40] in body for line in text.splitlines())

"""The buttons and the keeper's phone do the same things, and neither gets in the other's way."""

import html
import json
import re
import shutil
from dataclasses import dataclass

import pytest
from support.helpers import FIXTURES, SHARED, SPLIT, STICK, Bench, needs_shared
from support.phones import ServerThread, Tavern

from games.engine.actions import Cards, Choose, Join, Open, Pay, Roll, Seat
from games.engine.events import Payment
from games.rules.catalogue import GAMES
from potboy.config import paths, settings
from potboy.config.settings import Settings
from potboy.panel.dialogs.phone_menu import Showing
from potboy.play import commands
from potboy.play.session import Begin, Undo


@dataclass
class Deed:
    """`keys` are labels to press, items to choose after a >, letters to spell after a =, and throws."""

    keys: str
    phone: object = None
    refusal: str = ""


def seats(**fields):
    return lambda keeper: keeper.post("seats", **fields)


def pay(player):
    return lambda keeper: keeper.post("seats", do="pay", player=player, dues=keeper.get("seats").field("dues"))


def undo(keeper):
    return keeper.post("mend", version=keeper.get("mend").field("version"))


def agreed(address):
    def agree(keeper):
        page = keeper.get(where := address(keeper) if callable(address) else address)
        return keeper.post(where, version=page.field("version")) if page.status == 200 else page

    return agree


def mend(place, how):
    def address(keeper):
        link = keeper.get("mend").links("mend-[a-z]+[?]origin")[place]
        return link.replace("entry", "preview").partition("&")[0] + f"&how={how}"

    return agreed(address)


VOID, CLOSE = agreed("mend-preview?how=void"), agreed("mend-preview?how=close")
EVENING = [
    Deed("Menu, >Void", VOID, "There is no round to void."),
    Deed("Menu, >Players, By name, =Cat", seats(do="add", name="Cat")),
    Deed("Menu, >Players, By name, =Cat", seats(do="add", name="Cat"), "Cat is at the table already."),
    Deed("Menu, >Seat a newcomer", seats(do="stranger")),
    Deed("Menu, >1 guest asks, >Give a seat", seats(do="grant", player="Meg")),
    Deed(
        "Menu, >Players, Change, >Red Fox, >Use a real, =Ann",
        seats(do="rename", player="Red Fox", name="Ann"),
        "The name Ann is repeated: each player needs their own.",
    ),
    Deed("Menu, >Players, Change, >Red Fox, >Use a real, =Dan", seats(do="rename", player="Red Fox", name="Dan")),
    Deed("Menu, >Players, Change, >Ann, >Move, Move on, Sit here", seats(do="down", player="Ann")),
    Deed("Menu, >Players, Change, >Meg, >Free it", seats(do="free", player="Meg")),
    Deed("Menu, >Players, Change, >Meg, >Sit out", seats(do="out", player="Meg")),
    Deed("Menu, >Players, Change, >Meg, >Play again", seats(do="in", player="Meg")),
    Deed(
        "Menu, >Stake and, >Stake, More, Choose, >Shin, >Play",
        seats(do="choose", game="dreidel", stake=2, **{"rule-shin": "1"}),
    ),
    Deed("1"),
    Deed("3"),
    Deed("Mend, Swap, Yes", mend(0, "swap")),
    Deed("Undo", undo),
    Deed("Mend, Earlier, Change, Heh, Yes", mend(1, "change&die0=2")),
    Deed("Mend, Add before, Nun, Yes", mend(0, "insert&die0=1")),
    Deed("Mend, Strike, Yes", mend(0, "strike")),
    Deed("Undo", undo),
    Deed("4"),
    Deed("Menu, >Someone leaves, >Bob", seats(do="gone", player="Bob")),
    Deed("Paid", pay("Bob")),
    Deed("Undo", undo),
    Deed("Menu, >Settle with, >Bob, Paid", pay("Bob")),
    Deed("Mend, Strike, Yes", mend(0, "strike")),
    Deed("1"),
    Deed("Menu, >Void, Yes", VOID),
    Deed(
        "Menu, >Change the game, >Dublets, >Ann, >Cat, >Play",
        seats(do="choose", game="dublets", stake=2, **{"plays-1": "Ann", "plays-2": "Cat"}),
    ),
    Deed("Menu, >Stake and, >Stake, More, Choose, >Play", seats(do="choose", game="dublets", stake=3)),
    Deed("1 2"),
    Deed("Mend, Swap", mend(0, "swap"), "Only two throws, or two cards, of one round can change places."),
    Deed("Menu, >Odds", lambda keeper: keeper.post("settings", **{"new-odds": "True"})),
    Deed("Menu, >Settings, >For the d13, >A d20", lambda keeper: keeper.post("settings", **{"new-d13": "d20"})),
    Deed("Menu, >Close, Yes", CLOSE),
]


def on_the_buttons(bench, keys):
    """Returns the refusal on the screen, if there is one."""
    for key in keys.split(", "):
        if key[0] == "=":
            if bench.page.title != "A new name" or hasattr(bench.ui.dialog, "items"):
                bench.choose("A new name")
            bench.spell(key[1:])
        else:
            bench.choose(key[1:]) if key[0] == ">" else bench.key(key)
    refusal = bench.ui.notice
    if not bench.ui.dialog.decides:
        bench.ui.go_home()
    return refusal


def on_the_phone(keeper, post):
    problem = re.search('class="problem"[^>]*>([^<]*)', post(keeper).html)
    return html.unescape(problem[1]) if problem else ""


def evening(by_phone):
    """The night, the settings and the refusal after each deed."""
    paths.settings().unlink(missing_ok=True)
    with Tavern(camera=False) as tavern:
        tavern.begin("dreidel", "Ann", "Bob").guest().post(name="Meg")
        for deed in EVENING:
            if deed.phone is None:
                refusal = tavern.play(deed.keys) and ""
            elif by_phone:
                refusal = on_the_phone(tavern.play().keeper(), deed.phone)
            else:
                refusal = tavern.do(lambda bench, keys=deed.keys: on_the_buttons(bench, keys))
            yield (
                tavern.do(
                    lambda bench: (
                        bench.night.last,
                        bench.night.standing,
                        bench.table.settings,
                        list(bench.table.requests.owned),
                    )
                ),
                refusal,
            )
        assert settings.load(paths.settings(), GAMES) == Settings(odds=True, d13="d20")


def kinds(command=commands.Command):
    return {kind for child in command.__subclasses__() for kind in kinds(child)} or {command}


@pytest.mark.slow
def test_every_command_gives_the_same_night_and_the_same_refusals_on_the_buttons_and_the_phone(monkeypatch):
    ServerThread.install(monkeypatch)
    nights, acted = [], set()
    for owner in (commands.Command, commands.ChangeSettings, commands.FreeSeat):
        monkeypatch.setattr(
            owner, "act", lambda self, *given, act=owner.act: acted.add(type(self)) or act(self, *given)
        )
    for by_phone in (False, True):
        acted.clear()
        nights.append(list(evening(by_phone)))
        assert acted == kinds()
    before = None
    for deed, on_buttons, on_phone in zip(EVENING, *nights, strict=True):
        assert on_buttons == on_phone and on_phone[1] == deed.refusal, deed.keys
        assert (on_phone[0] == before) == bool(deed.refusal) or before is None, deed.keys
        before = on_phone[0]
    closed = before[1]
    assert closed.closed and (closed.game, closed.stake, closed.players) == ("dublets", 3, ("Ann", "Cat"))
    assert sum(closed.purses.values()) == 0 and closed.seats["Bob"] == "gone" and not closed.paid


def test_a_check_and_a_preview_change_nothing():
    with Bench(camera=False) as bench:
        bench.begin("dreidel").see(4)
        table, (origin,) = bench.table, bench.session.mendable()
        before = bench.session.version, bench.journal.size, bench.night.last, table.settings
        previews = {
            "Dan joins the table.": commands.SitDown("Dan"),
            "Bob leaves the table.": commands.GetUp("Bob"),
            "Ann is now Anne.": commands.RenameSeat("Ann", "Anne"),
            "The seats are now Bob, Cat and Ann.": commands.MoveSeat("Ann", -1),
            "Bob has paid Ann 1 coin.": commands.RecordPayment((Payment("Bob", "Ann", 1),)),
            "5 coins each to play.": commands.ChooseGame("maw", 5),
            "“Ann: gimel” becomes “Ann: nun”.": commands.MendInput(origin, Roll((1,))),
            "Ann: gimel": commands.TakeBack(),
        }
        assert [str(command.preview(table, table.words)[0]) for command in previews.values()] == list(previews)
        commands.ChangeSettings({"volume": 10}).check(table)
        assert (bench.session.version, bench.journal.size, bench.night.last, table.settings) == before


def test_throws_count_and_are_asked_about_while_the_code_is_on_the_screen(tavern):
    def show_and_see(bench, sure):
        bench.ui.open(Showing(bench.ui, tavern.phones))
        bench.see(3, sure=sure)
        return bench.page.prompt

    assert tavern.do(lambda bench: show_and_see(bench, True)) == "Bob, spin."
    assert tavern.do(lambda bench: show_and_see(bench, False)) == "Is it shin?"
    assert tavern.purses == {"Ann": -3, "Bob": -1}


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize("phones", [(), ("--phones", "127.0.0.1:0")])
def test_five_real_throws_move_the_same_coins_as_when_typed_with_phones_on_or_off(potboy, tmp_path, phones):
    (tmp_path / "typed.txt").write_text("roll 3 5\nroll 1 5\nroll 1 2\nroll 2 4\nroll 1 1\n")
    game = ("play", "gluckhaus", "--players", "A,B,C", "--json")
    typed = json.loads(potboy(*game, "--script", tmp_path / "typed.txt")[1])
    assert typed == {"purses": {"A": -1, "B": 0, "C": -2}, "pot": 3, "rounds": 0, "reneges": []}
    assert json.loads(potboy(*game, "--camera", SHARED / "films" / "wetzler" / "popper.mp4", *phones)[1]) == typed


def test_the_phone_changes_the_stake_while_someone_watches(tavern):
    keeper = tavern.play(Join("Cat"), Choose("dublets", players=("Ann", "Cat"))).keeper()
    assert keeper.post("seats", do="choose", game="dublets", stake=5).status == 200
    assert (tavern.standing.stake, set(tavern.standing.players)) == (5, {"Ann", "Cat"})
    keeper.post("seats", do="choose", game="dreidel", stake=5)
    assert len(tavern.standing.players) == 3


def half_a_hand(bench):
    bench.session.take(Begin(Open(("Ann", "Bob")), Choose("one-and-thirty")))
    bench.session.take(Pay((Payment("Ann", "Bob", 1),)))
    bench.press(SPLIT, SPLIT)  # show, by hand
    bench.enter("AS")
    return bench.page.news


@pytest.mark.parametrize(
    "meanwhile",
    [
        seats(do="add", name="Meg"),
        seats(do="rename", player="Bob", name="Rob"),
        seats(do="out", player="Ann"),
        mend(1, "strike"),
        lambda keeper: keeper.post("settings", **{"new-language": "en"}),
    ],
)
def test_nothing_done_from_the_phone_wipes_a_half_entered_hand(tavern, meanwhile):
    def finish(bench):
        assert bench.referee.draft.values == ["AS"]
        bench.ui.clear_notice()
        bench.enter("2H", "3D")
        return bench.night.last.action

    assert tavern.do(half_a_hand) == "Ace of spades. Card 2 of 3."
    assert meanwhile(tavern.play().keeper()).status == 200
    hand = tavern.do(finish)
    assert isinstance(hand, Cards) and [card[-1] for card in hand.values] == list("SHD")


def test_a_half_entered_throw_is_dropped_when_it_would_go_to_someone_else():
    with Bench(camera=False) as bench:
        bench.begin("gluckhaus").see(1, 2)
        bench.press(SPLIT)
        bench.enter(2)
        assert bench.page.prompt == "What did Bob throw?"
        bench.session.take(Undo())
        bench.wait(0.1)
        assert bench.page.prompt == "Ann, throw 2 dice." and not bench.referee.draft.values


def test_a_seat_given_elsewhere_closes_no_menu_and_a_payment_ends_a_farewell():
    with Bench(camera=False) as bench:
        bench.begin("dreidel").see(4)
        bench.key("Menu")
        bench.choose("Players")
        bench.key("By name")
        bench.pick("A")
        bench.session.take(Seat("Bob", "gone"))
        assert bench.page.body.words == "A_"
        bench.ui.go_home()
        bench.wait(0.1)
        assert bench.page.title == "Farewell, Bob"
        bench.session.take(Pay((Payment("Bob", "Ann", 1),)))
        bench.wait(0.1)
        assert bench.page.title == "Dreidel"


def test_the_settings_file_has_the_last_word_after_the_menu_has_switched_the_odds(tmp_path):
    journal, file = tmp_path / "journal.db", tmp_path / "settings.toml"
    with Bench(journal, settings_file=file, camera=False) as bench:
        bench.begin("dreidel").key("Menu")
        bench.choose("Odds: off", "Odds: on")
    file.write_text(file.read_text().replace("odds = false", "odds = true"))
    with Bench(journal, settings_file=file, camera=False) as bench:
        assert "1 in 4" in bench.screen()


def test_settings_that_a_journal_held_move_to_the_file_once(tmp_path):
    journal, file = tmp_path / "journal.db", tmp_path / "settings.toml"
    shutil.copy(FIXTURES / "formats/3/journal.db", journal)
    with Bench(journal, camera=False) as bench:  # with no file to take them, the notes stay
        for name, value in {"muted": True, "odds": False, "area": [0.1, 0, 1 - 8 / 20, 1]}.items():
            bench.journal.set_note(name, value)
    file.write_text("[table]\nodds = true  # for the learners\n")
    moved = Settings(muted=True, odds=True, coach="always", area=(0.1, 0, 0.6, 1))
    with Bench(journal, settings_file=file, camera=False) as bench:
        assert bench.table.settings == moved == settings.load(file, GAMES) and "learners" in file.read_text()
    file.write_text("")
    with Bench(journal, settings_file=file, camera=False) as bench:
        assert bench.table.settings == Settings()


def test_with_no_camera_a_result_is_held_for_next_round(potboy, monkeypatch):
    def play(loop):
        loop.table.session.take(Roll((6, 6)))
        labels.append(loop.panel.page().labels[STICK].tap)

    labels = []
    monkeypatch.setattr("potboy.app.loop.Loop.run", play)
    assert potboy("play", "gluckhaus", "--players", "A,B,C", "--camera", "none")[0] == 0
    assert labels == ["Next round"]

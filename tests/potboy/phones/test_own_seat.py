"""A guest's phone owns a seat."""

import pytest
from support.phones import ServerThread, Tavern

from games.engine.actions import Choose, Close, Join, Pay, Rename, Seat
from games.engine.events import Payment


def claimed(tavern, name):
    guest = tavern.guest()
    guest.post(claim=name)
    tavern.keeper().post("seats", do="grant", player=name)
    return guest


def call(guest, name, shown):
    return guest.post(call=name, question=shown.field("question"))


def test_a_claim_and_a_request_outlast_a_rename_and_a_restart(tmp_path, monkeypatch):
    ServerThread.install(monkeypatch)
    with Tavern(journal=tmp_path / "j.db", camera=False) as tavern:
        bob, meg = claimed(tavern.begin("dreidel", "Ann", "Bob"), "Bob"), tavern.guest()
        meg.post(name="Meg")
        tavern.play(Rename("Bob", "Rob"))
    with Tavern(journal=tmp_path / "j.db", camera=False) as tavern:
        assert "You are at the table, Rob." in bob.follow(tavern).get().text
        assert "You have asked for a seat, as Meg." in meg.follow(tavern).get().text
        tavern.keeper().post("seats", do="grant", player="Meg")
        assert "You are at the table, Meg." in meg.get().text


def test_a_claim_gives_nothing_until_the_table_confirms_it_and_then_no_second_phone_may_ask(tavern):
    first = tavern.guest()
    assert "The keeper will answer" in first.post(name="ANN").text and "your turn" not in first.get().text
    tavern.do(lambda bench: (bench.key("Menu"), bench.choose("1 guest asks", "Yes, that phone is Ann's")))
    tavern.play()
    assert "It is your turn, Ann." in first.get().text
    assert tavern.guest().post(claim="Ann").status == first.post(claim="Bob").status == 422
    tavern.keeper().post("seats", do="free", player="Ann")
    assert "your turn" not in first.get().text and tavern.guest().post(claim="Ann").status == 200


@pytest.mark.parametrize("change", [Seat("Cat", "gone"), Rename("Cat", "Kit")])
def test_a_name_that_was_used_tonight_hands_over_nothing_and_stays_in_its_box(tavern, change):
    page = tavern.play(Join("Cat"), "4", change).guest().post(name="Cat")
    assert page.status == 422 and "has had the name Cat" in page.text and page.field("name") == "Cat"
    assert "Nobody is asking" in tavern.keeper().get("seats").text


def test_a_phone_makes_its_own_seats_call_once_and_no_other(tavern):
    ann, bob = claimed(tavern.play(Choose("one-and-thirty")), "Ann"), claimed(tavern, "Bob")
    shown, before = bob.get(), tavern.bench.session.version
    assert 'name="call"' not in ann.get().html
    for other in (ann, tavern.guest()):
        assert "not your turn" in call(other, "twist", shown).text
    assert call(bob, "split", shown).status == 422 and tavern.bench.session.version == before
    assert call(bob, "twist", shown).status == 200
    assert "has moved on" in call(bob, "twist", shown).text and tavern.bench.session.version == before + 1


def test_the_first_turn_of_a_new_round_arrives(tavern):
    ann = claimed(tavern.play(Choose("one-and-thirty")), "Ann")
    tavern.play("stick", "stick", "2S 3S 4S", "5S 6S 7S")
    with ann.live() as live:
        assert "Between rounds" in live.until("Ann wins")
        tavern.do(lambda bench: bench.key("Next round"))
        shown = live.until("It is your turn, Ann.")
        assert "Turn: Ann Stake: 1 coin" in shown and "Ann wins" not in shown.partition("Lately")[0]


def test_a_leaver_is_told_whom_to_pay_and_the_reckoning_keeps_that_she_did(tavern):
    cat = claimed(tavern.play(Join("Cat")), "Cat")
    tavern.play("4", Seat("Cat", "out"))
    assert "You are sitting out, Cat." in cat.get().text
    tavern.play(Seat("Cat", "gone"))
    assert "You have left the table, Cat. Cat pays Ann 1 coin." in cat.get().text
    for change in (Pay((Payment("Cat", "Ann", 1),)), Close()):
        tavern.play(change)
        assert "Cat has paid Ann 1 coin. You are square." in cat.get().text

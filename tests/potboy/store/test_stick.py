import json
import shutil
import zipfile

import pytest
from support.helpers import Bench, write

from games.engine.actions import Close
from potboy.config import paths
from potboy.errors import UserError
from potboy.panel.devices import Leaving
from potboy.store import atomic, bundle, stick


@pytest.fixture
def usb(tmp_path):
    (tmp_path / "stick").mkdir()
    return tmp_path / "stick"


def table():
    bench = Bench(paths.journal(), camera=False, settings_file=paths.settings())
    bench.watch = bench.loop.watch_for_stick()
    return bench


def look(bench):
    for _ in range(2):
        bench.watch.look()
        bench.wait(0.1)
        bench.journal.settle()


def backed_up(usb):
    write(paths.journal(), ["3", "4"])
    paths.settings().write_text('[table]\ncoin = "groat"\n')
    with table() as bench:
        look(bench)
        assert bench.page.news == "The USB stick has a backup."
        return bench.night.purses


def test_a_fresh_install_offers_the_sticks_backup_and_keeps_what_that_replaces(usb, potboy):
    purses = backed_up(usb)
    shutil.rmtree(paths.folder())
    paths.folder().mkdir()
    paths.settings().write_text("# as installed")
    with table() as bench:
        look(bench)
        assert bench.page.title == "Restore it?" and len(stick.held(usb)) == 1
        bench.key("Yes")
        assert bench.devices.leaving is Leaving.RESTART
    assert (bundle.finish(paths.folder()) / "settings.toml").read_text() == "# as installed"
    with table() as bench:
        assert bench.night.purses == purses and bench.table.settings.coin == "groat" and not bench.page.urgent


def test_each_closing_reaches_the_stick_and_another_tables_backups_are_never_removed(usb):
    backed_up(usb)
    (other,) = stick.held(usb)
    shutil.rmtree(paths.folder())
    with table() as bench:
        for _ in range(6):
            bench.begin("dreidel", ("X", "Y")).session.take(Close())
            look(bench)
    with table() as bench:  # nothing has changed, so nothing is added
        look(bench)
    assert [path.name[7:13] for path in stick.held(usb)] == ["000007", "000006", "000005", "000004", "000001"]
    assert other.exists()


def test_a_backup_is_synced_under_the_name_that_it_keeps(usb, monkeypatch):
    synced = []
    monkeypatch.setattr(atomic, "sync", synced.append)
    backed_up(usb)
    assert synced[-3:-1] == [*stick.held(usb), usb]


@pytest.mark.parametrize("step", range(4))
def test_pulling_the_stick_out_at_any_point_harms_nothing(usb, monkeypatch, step):
    backed_up(usb)
    (first,) = stick.held(usb)
    held, sync, pack, left = first.read_bytes(), atomic.sync, bundle.pack, [step]

    def pulled(real):
        def call(*given):
            if any(usb in (one, getattr(one, "parent", None)) for one in given):
                left[0] -= 1
                if left[0] == -1:
                    usb.rename(usb.with_name("pocket"))
            return real(*given)

        return call

    monkeypatch.setattr(atomic, "sync", pulled(sync))
    monkeypatch.setattr(bundle, "pack", pulled(pack))
    with table() as bench:
        bench.see(4)
        look(bench)
        assert bench.page.news.startswith("No backup was made on the USB stick") and bench.journal.saving
        look(bench)
        usb.with_name("pocket").rename(usb)
        look(bench)
    assert first.read_bytes() == held and len(stick.held(usb)) == 2 == len(list(usb.iterdir()))


def test_a_damaged_backup_is_passed_over_for_the_one_before(usb):
    backed_up(usb)
    (usb / "potboy-000002-00000000.zip").write_bytes(stick.held(usb)[0].read_bytes()[:-99])
    shutil.rmtree(paths.folder())
    with table() as bench:
        look(bench)
        bench.key("Yes")
        assert bench.devices.leaving is Leaving.RESTART


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"notes.txt": "x"}, "holds no journal"),
        ({"journal.db": "x" * 999}, "damaged"),
        ({"journal.db": "x" * 2_000_000}, "limit"),
    ],
)
def test_a_bad_backup_is_refused_with_its_cause_and_changes_nothing(tmp_path, monkeypatch, members, cause):
    monkeypatch.setattr(bundle, "LARGEST", 1)
    (folder := tmp_path / "data").mkdir()
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as packed:
        for name, text in members.items():
            packed.writestr(name, text)
    with pytest.raises(UserError, match=cause):
        bundle.stage(tmp_path / "b.zip", folder)
    assert not list(folder.iterdir())


def test_a_power_cut_at_any_point_of_a_restore_is_finished_at_the_next_start(usb, monkeypatch, potboy):
    class PowerCut(BaseException):
        pass

    purses, move = backed_up(usb), type(usb).replace
    for steps in range(5):
        write(paths.journal(), ["4"], players=("X", "Y"))
        bundle.stage(stick.held(usb)[0], paths.folder())
        left = [False] + [True] * steps

        def cut(*given, left=left):
            if not left.pop():
                raise PowerCut
            return move(*given)

        with monkeypatch.context() as patch, pytest.raises(PowerCut):
            patch.setattr(type(usb), "replace", cut)
            bundle.finish(paths.folder())
        kept = bundle.finish(paths.folder())
        assert json.loads(potboy("ledger", "--json")[1])["purses"] == purses
        assert "X" in json.loads(potboy("ledger", "--json", "--journal", kept / "journal.db")[1])["purses"]

"""The keeper's files. They are made here, from the journal on disk, so the table does not wait for them."""

import asyncio
import shutil
import tempfile
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, closing
from pathlib import Path

from aiohttp import BodyPartReader, web

from games.engine.actions import Refused
from games.engine.words import phrase
from potboy.config.settings import PAPERS
from potboy.errors import EXPECTED, UserError
from potboy.phones.host.errands import Errands
from potboy.phones.server.table_link import Busy
from potboy.phones.server.visit import UNCLEAR, Routes, Visit
from potboy.store import bundle, files
from potboy.store.journal import Journal
from potboy.store.league import League
from potboy.store.ledger import Ledger
from potboy.text import wording
from potboy.views import spreadsheets

PIECE = 1 << 16  # bytes sent at a time
MAKING = 120  # seconds that a phone is kept waiting while its file is made
TYPES = {".csv": "text/csv", ".txt": "text/plain", ".pdf": "application/pdf", ".zip": "application/zip"}


@asynccontextmanager
async def _workshop(visit: Visit) -> AsyncIterator[Path]:
    """A folder that lasts until the file has been sent."""
    if visit.site.downloading.locked():
        raise Busy
    async with visit.site.downloading:
        visit.still_going(MAKING)
        with tempfile.TemporaryDirectory(prefix="potboy-") as folder:
            yield Path(folder)


async def _send(visit: Visit, file: Path, make: Callable[[Path], object]) -> web.StreamResponse:
    try:
        await asyncio.to_thread(make, file)
    except (*EXPECTED, OSError) as error:
        raise Refused(wording.cause(error)) from None
    response = web.StreamResponse(headers={"Content-Disposition": f'attachment; filename="{file.name}"'})
    response.content_type, response.content_length = TYPES[file.suffix], file.stat().st_size
    await response.prepare(visit.request)
    with file.open("rb") as made:
        while piece := made.read(PIECE):
            visit.still_going()
            await response.write(piece)
    return response


async def _from_journal(visit: Visit, name: str, tell: Callable[[Journal], str]) -> web.StreamResponse:
    def make(file: Path) -> None:
        with closing(Journal(source, write=False)) as journal:
            file.write_text(tell(journal), encoding="utf-8-sig")  # the mark tells a spreadsheet that it is UTF-8

    async with _workshop(visit) as folder:
        source = await visit.table.ask(Errands.journal, folder / "spare.db")
        return await _send(visit, folder / name, make)


async def _ledger(visit: Visit) -> web.StreamResponse:
    night = visit.number("night") if "night" in visit.fields else visit.table.state.number

    def tell(journal: Journal) -> str:
        if night is None:
            raise Refused(phrase("no night is open"))
        if night < 1 or not journal.tail(night):
            raise Refused(phrase("there is no night {number}", number=night))
        book = Ledger.of(journal, night)
        if visit.path.endswith(".csv"):
            return spreadsheets.of_ledger(book)
        return "".join(f"{line}\n" for line in visit.words.reckoning(book, visit.table.shelf.games))

    return await _from_journal(visit, f"potboy-night-{night}{Path(visit.path).suffix}", tell)


async def _league(visit: Visit) -> web.StreamResponse:
    return await _from_journal(visit, "potboy-league.csv", lambda journal: spreadsheets.of_league(League.of(journal)))


async def _sheets(visit: Visit) -> web.StreamResponse:
    games, key, settings = visit.table.shelf.games, visit.text("game"), visit.table.state.settings
    paper = visit.text("paper") or settings.paper
    if paper not in PAPERS or key not in ("", *games):
        raise Refused(UNCLEAR)

    def make(file: Path) -> None:
        from potboy import sheets  # it is slow to load, and seldom wanted

        file.write_bytes(sheets.pdf([games[key]] if key else list(games.values()), settings, visit.language, paper))

    async with _workshop(visit) as folder:
        return await _send(visit, folder / f"potboy-{key or 'sheets'}.pdf", make)


def _pack(source: Path, others: Mapping[str, Path], file: Path) -> None:
    copy = file.with_name("journal.db")
    with files.explained(source), closing(files.for_reading(source)) as db:
        db.execute("BEGIN")  # so that what is copied is what was verified
        files.verify(db, source)
        files.copy(db, copy)
    bundle.pack(copy, others, file)


async def _backup(visit: Visit) -> web.StreamResponse:
    async with _workshop(visit) as folder:
        source, others = (
            await visit.table.ask(Errands.journal, folder / "spare.db"),
            await visit.table.ask(Errands.files),
        )
        return await _send(visit, folder / "potboy-backup.zip", lambda file: _pack(source, others, file))


async def _restore(visit: Visit) -> web.Response:
    """House games are programs, so they are never taken from the network."""
    folder = await visit.table.ask(Errands.data_folder, visit.number("arranged"))
    if visit.request.content_type != "multipart/form-data" or not visit.request.content_length:
        raise Refused(UNCLEAR)
    async with _workshop(visit) as workshop:
        try:
            with (sent := workshop / "sent.zip").open("wb") as file:
                part = await (await visit.request.multipart()).next()
                while isinstance(part, BodyPartReader) and (piece := await part.read_chunk(PIECE)):
                    visit.still_going()
                    file.write(piece)
            visit.still_going(MAKING)
            await asyncio.to_thread(bundle.stage, sent, folder, with_games=False)
        except (ValueError, AssertionError):  # aiohttp's, for a form that is not as it says
            raise Refused(UNCLEAR) from None
        except (UserError, OSError) as error:
            raise Refused(wording.cause(error)) from None
    try:
        await visit.table.ask(Errands.take_up_backup)
    except Refused:
        shutil.rmtree(folder / bundle.STAGED, ignore_errors=True)
        raise
    return visit.page("restored")


async def _page(visit: Visit) -> web.Response:
    return visit.page("downloads", games=visit.table.shelf.games, papers=PAPERS)


ROUTES: Routes = {
    ("GET", "downloads"): _page,
    ("GET", "ledger.csv"): _ledger,
    ("GET", "ledger.txt"): _ledger,
    ("GET", "league.csv"): _league,
    ("GET", "sheets.pdf"): _sheets,
    ("GET", "backup.zip"): _backup,
    ("POST", "restore"): _restore,
}

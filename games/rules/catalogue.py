"""The ten games, by key."""

from games.rules import alouette, beast, blackjack, dreidel, dublets, gluckhaus, maw, ruff, thirty_one

GAMES = {
    game.key: game
    for game in (
        blackjack.GAME,
        dreidel.GAME,
        gluckhaus.GAME,
        dublets.GAME,
        thirty_one.ONE_AND_THIRTY,
        thirty_one.BONE_ACE,
        alouette.GAME,
        maw.GAME,
        ruff.GAME,
        beast.GAME,
    )
}

"""A house game. Copy this file into the data folder's games/ to play it."""

from games import Game, Play, Round


def play(table: Round) -> Play:
    table.stake_all()
    scores = {}
    for player in table.seats_from(table.dealer):
        dice = yield from table.throw(player, "d6", 2)
        table.show(player, dice, str(sum(dice)))
        call = yield from table.call(player, {"stick": "Keep", "twist": "Pay again"})
        if call == "twist":
            table.put(player, table.stake)
            dice = yield from table.throw(player, "d6", 2)
            table.show(player, dice, str(sum(dice)))
        scores[player] = sum(dice)
    best = max(scores.values())
    winners = [player for player, score in scores.items() if score == best]
    if len(winners) == 1:
        table.result(f"{winners[0]} wins {table.take(winners[0])} coins with {best}.")
    else:
        table.result(f"A tie on {best}. The pot stays.")


GAME = Game(
    key="high-roller",
    title="High Roller",
    seats=(2, 6),
    play=play,
    text="Everyone stakes and throws two dice.\nYou may pay a stake to throw once more.\nThe highest takes the pot.",
)

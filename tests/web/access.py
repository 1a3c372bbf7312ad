"""Who may use each route. Add every new blueprint, and every route that differs from its own."""

SIGNED_OUT = "signed out"
PLAYER = {"player"}
BANKER = {"banker"}
DESK = {"cashier", "banker"}
OVERSEERS = {"auditor", "banker"}
SIGNED_IN = PLAYER | DESK | OVERSEERS
ANYONE = SIGNED_IN | {SIGNED_OUT}

BY_BLUEPRINT = {
    "account": SIGNED_IN,
    # Each of its routes is listed in tests/web/api/test_access.py.
    "api": set(),
    "audit": OVERSEERS,
    "backups": BANKER,
    "scoreboard": ANYONE,
    "cards": BANKER,
    "chips": PLAYER,
    "computer": BANKER,
    "desk": DESK,
    "sign_in": ANYONE,
    "duty": BANKER,
    "friends": PLAYER,
    "games": SIGNED_IN,
    "home_screen": ANYONE,
    "house": BANKER,
    "journal": OVERSEERS,
    "lab": BANKER,
    "languages": ANYONE,
    "tablet_loans": DESK,
    "live": ANYONE,
    "lobby": SIGNED_IN,
    "merging": BANKER,
    "nights": BANKER,
    "odds": SIGNED_IN,
    "other_money": DESK,
    "receipts": PLAYER,
    "reference": ANYONE,
    "people": BANKER,
    "players": SIGNED_IN,
    "practice": ANYONE,
    "replay": SIGNED_IN,
    "restoring": ANYONE,
    "member_import": BANKER,
    "scoring": DESK,
    "seasons": SIGNED_IN,
    "settings": BANKER,
    "settling_up": BANKER,
    "setup": ANYONE,
    "static": ANYONE,
    "tables": BANKER,
    # Its key is the guard, which test_tablet.py tries.
    "tablet": ANYONE,
    "tokens": SIGNED_IN,
}
BY_ENDPOINT = {
    "account.receipt": PLAYER,
    "account.statement": PLAYER,
    "cards.use": ANYONE,
    "duty.open_the_desk": ANYONE,
    "friends.invitation": ANYONE,
    "games.ask_to_finish": PLAYER,
    "games.paying": PLAYER,
    "live.heard": PLAYER,
    "games.autopilot": PLAYER,
    "games.leave_game": PLAYER,
    "games.move": PLAYER,
    "games.pay": PLAYER,
    "games.more_time": DESK,
    "games.play_out": DESK,
    "games.rematch": PLAYER,
    "games.return_at": PLAYER,
    "games.start": PLAYER | DESK,
    "journal.correct_entry": BANKER,
    "journal.reverse_entry": BANKER,
    "lobby.join": PLAYER,
    "lobby.rules": ANYONE,
    "nights.report": OVERSEERS,
    "nights.whole_ranking": OVERSEERS,
    "odds.shelf": OVERSEERS,
    "replay.checker": ANYONE,
    "replay.receipt": PLAYER,
    "restoring.replace_books": BANKER,
    "scoring.correct": BANKER,
    "seasons.change": BANKER,
    "seasons.delete": BANKER,
    "seasons.final": BANKER,
    "seasons.new": BANKER,
}


def expected_for(endpoint):
    allowed = BY_ENDPOINT.get(endpoint, BY_BLUEPRINT.get(endpoint.partition(".")[0]))
    assert allowed is not None, f"Say who may use {endpoint} in tests/web/access.py."
    return allowed

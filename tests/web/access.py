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
    "desk": DESK,
    "door": ANYONE,
    "games": SIGNED_IN,
    "house": BANKER,
    "journal": OVERSEERS,
    "lobby": SIGNED_IN,
    "odds": BANKER,
    "setup": BANKER,
    "static": ANYONE,
    "tables": BANKER,
}
BY_ENDPOINT = {
    "account.statement": PLAYER,
    "games.move": PLAYER,
    "games.pay": PLAYER,
    "journal.reverse_entry": BANKER,
    "lobby.join": PLAYER,
    "lobby.rules": ANYONE,
    "setup.first_visit": ANYONE,
}


def expected_for(endpoint):
    allowed = BY_ENDPOINT.get(endpoint, BY_BLUEPRINT.get(endpoint.partition(".")[0]))
    assert allowed is not None, f"Say who may use {endpoint} in tests/web/access.py."
    return allowed

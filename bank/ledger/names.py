"""The names of the ledger's accounts. They are part of the journal's format."""

HOUSE = "house"
# The other side of every chip that enters or leaves the bank; the only account below zero.
CASH = "cash"
JACKPOTS = "jackpot:"


def player_account(account_id: int) -> str:
    return f"player:{account_id}"


def escrow_account(game_id: int) -> str:
    return f"escrow:{game_id}"


def held_account(game_id: int, account_id: int) -> str:
    return f"held:{game_id}:{account_id}"


def jackpot_account(table_id: int) -> str:
    return f"{JACKPOTS}{table_id}"


def jackpot_table(account: str) -> int | None:
    """The table whose jackpot this is, if it is one. Those chips are the players'."""
    return int(account.removeprefix(JACKPOTS)) if account.startswith(JACKPOTS) else None


def owner_of(account: str) -> int | None:
    """The person whose chips these are, if they are anyone's."""
    return int(account.rpartition(":")[2]) if account.startswith(("player:", "held:")) else None

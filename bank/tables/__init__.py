"""Published odds, tables, and a game's life from the fee to the payout."""

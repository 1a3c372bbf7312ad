"""A game's life, from the offer to the payout."""

"""What the books add up to: periods, balances, luck, standings and exports."""

"""Looking after a bank: opening, migrating, setting up, and the demo."""

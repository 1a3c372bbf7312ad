"""Looking after a bank: opening, migrating, backups, the timekeeper and the demo."""

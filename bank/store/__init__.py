"""The database: models, transactions, idempotency, settings and keys."""

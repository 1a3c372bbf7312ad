"""Checking the books, trusting nothing but the journal's own bytes."""

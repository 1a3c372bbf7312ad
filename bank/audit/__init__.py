"""Checking the books. It only reads."""

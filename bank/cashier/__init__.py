"""Chips entering and leaving the bank."""

"""Hooligan Bank: a banker-run dice service."""

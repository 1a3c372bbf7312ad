"""Stored things, arranged for a template."""

"""Closing a night, counting its cash box, and what needs the banker's eye."""

"""Checking the books, counting the cash box, and the reports and exports of both."""

"""Amounts of cash, in the club's currency."""

from decimal import Decimal

from babel.numbers import format_currency


def money(amount: Decimal | str, currency: str | None) -> str:
    """With no currency, the amount is in chips."""
    if currency is None:
        return f"{Decimal(amount):,f}".replace("-", "−")
    return format_currency(Decimal(amount), currency, locale="en").replace("-", "−")

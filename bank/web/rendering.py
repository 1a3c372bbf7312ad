"""What every template can use."""

import secrets
from datetime import date, datetime, tzinfo
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from babel.dates import format_date
from flask import Flask, current_app, g, request

from bank import ledger
from bank.accounts import Person
from bank.audit.report import key_fingerprint
from bank.cashier.money import money
from bank.fairness import sha256_hex
from bank.games.records import was_paid_by
from bank.games.settling import reason_words
from bank.odds import returns_wording, share_wording
from bank.odds.fitting import whole_chip_edges
from bank.odds.risk import ends, jackpot_life, risky_ends
from bank.odds.solver import price
from bank.rules import Point
from bank.seasons.calendar import day_of_night, has_seasons
from bank.store.settings import public_key
from bank.tables.publishing import published_return
from bank.web.actions import here
from bank.web.auth import visitor
from bank.web.context import reading, service, settings
from bank.web.forms.money import METHODS, in_money, worth
from bank.web.pages.live import follow, part_url
from bank.web.public_url import (
    follows_the_network,
    is_from_this_computer,
    public_url,
    qr_image,
    why_unreachable,
)
from bank.web.views import charts, figures
from bank.web.views.game import chances_to_win, sheet_rows
from bank.web.views.news import news_for
from bank.web.views.rulings import is_owed_the_reason, rulings
from bank.web.views.stakes import may_see_stakes
from bank.words import ENGLISH, Words, day, day_and_time, joined


def when(moment: datetime, zone: tzinfo | None = None) -> Words:
    return day_and_time(moment.astimezone(zone or settings().zone))


def in_full(moment: datetime) -> Words:
    """For someone who is checking a clock."""
    local = moment.astimezone(settings().zone)
    return joined([long_day(local), f"{local:%H:%M}"], ", ")


def long_day(moment: date) -> Words:
    return Words(
        lambda language: (
            f"{moment:%A} {moment.day} {moment:%B %Y}"
            if language is ENGLISH
            else format_date(moment, "full", language.locale)
        )
    )


def night_name(moment: datetime) -> Words:
    return long_day(day_of_night(moment, settings().zone))


def phone_name(player: Person) -> str:
    """What a phone files a player's receipt under. A restore may give their id to someone else."""
    return sha256_hex(player.name.casefold().encode())[:16]


@cache
def _versioned(name: str) -> str:
    content = Path(str(current_app.static_folder), name).read_bytes()
    return f"{current_app.static_url_path}/{name}?v={sha256_hex(content)[:10]}"


def asset(name: str) -> str:
    """The address changes with the file, so that phones may keep it for good."""
    return request.script_root + _versioned(name)


def _surroundings() -> dict[str, Any]:
    person = None if g.get("database_is_away") else visitor()
    balance = news = None
    if person and person.is_player:
        if "topic" not in g:
            follow(refresh=part_url("live.news"))
        news = news_for(person)
        balance = ledger.balance(reading(), ledger.player_account(person.id))
    return {
        "me": person,
        "balance": balance,
        "news": news,
        "bank": settings(),
        "demo": service().demo_accounts,
        "emergency": service().store.emergency,
    }


def install(app: Flask) -> None:
    app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(
        chips=figures.chips,
        signed=figures.signed,
        counted=figures.counted,
        ordinal=figures.ordinal,
        per_hundred=figures.per_hundred,
        percent=figures.percent,
        decimals=figures.decimals,
        how_often=figures.how_often,
        move_words=figures.move_words,
        price=price,
        ends=ends,
        risky_ends=risky_ends,
        jackpot_life=jackpot_life,
        whole_chip_edges=whole_chip_edges,
        best_return=published_return,
        payback=figures.payback,
        return_range=figures.return_range,
        return_at_fee=figures.return_at_fee,
        telling_fee=figures.telling_fee,
        day=day,
        when=when,
        phone_name=phone_name,
        reason_words=reason_words,
        in_full=in_full,
        long_day=long_day,
        night_name=night_name,
        decimal=Decimal,
        money=money,
        worth=worth,
        in_money=in_money,
        returns=returns_wording,
        share=share_wording,
    )
    app.jinja_env.globals.update(
        asset=asset,
        here=here,
        visitor=visitor,
        fingerprint=lambda: key_fingerprint(public_key(reading())),
        was_paid_by=lambda game, person: was_paid_by(reading(), game.id, person.id),
        has_seasons=lambda: has_seasons(reading()),
        rulings=rulings,
        sheet_rows=sheet_rows,
        chances_to_win=chances_to_win,
        is_owed_the_reason=is_owed_the_reason,
        may_see_stakes=may_see_stakes,
        public_url=public_url,
        follows_the_network=follows_the_network,
        why_unreachable=why_unreachable,
        can_be_stopped=lambda: bool(service().stop) and is_from_this_computer(),
        qr_image=qr_image,
        charts=charts,
        new_key=secrets.token_urlsafe,
        METHODS=METHODS,
        POINTS=tuple(Point),
    )
    app.context_processor(_surroundings)

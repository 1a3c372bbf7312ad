"""The first visit: a few questions, from which the bank opens its first tables."""

import hmac
from decimal import Decimal
from functools import cache
from zoneinfo import available_timezones

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from wtforms import HiddenField, RadioField, SelectChoice, SelectField, StringField

from bank.accounts import Role
from bank.accounts.sign_in import SHORTEST_FOR_STAFF, Password
from bank.cashier.money import local_currency, money
from bank.cashier.transfers import Method
from bank.ops.setup import InitialSetup, chip_value_for, set_up, setup_token
from bank.refusals import BadAmount, NotFound
from bank.store.settings import LARGEST_CROWD, Chips, Settings
from bank.store.text import require_text
from bank.tables.first_night import FirstNight
from bank.web import auth
from bank.web.actions import attempt, go, page
from bank.web.auth import public
from bank.web.context import now, reading, service, settings, write
from bank.web.forms.base import HidingForm, WholeField, options, text
from bank.web.forms.money import MoneyField, currencies
from bank.web.languages import browsers_language
from bank.web.pages.sign_in import new_password_field

blueprint = Blueprint("setup", __name__)

LONGEST_BANK_NAME = 40
PLAY_FEE = 10
WELCOME_GAMES = 10
LARGEST_FEE = 1_000_000


class BankForm(HidingForm):
    """What set-up and Settings both ask."""

    title = StringField("Name of the club")
    chips = RadioField(
        "What are you playing for?",
        choices=options(
            {
                Chips.PLAY: "For fun: everyone is given play chips",
                Chips.CHARITY: "For charity: chips are sold, and never cashed out",
                Chips.SOLD: "For stakes: chips are sold, and cashed out",
            }
        ),
        default=Chips.PLAY.value,
    )

    def club_name(self) -> str:
        return require_text(
            text(self.title), field="title", longest=LONGEST_BANK_NAME, called="name for the club"
        )


class SetUpForm(BankForm):
    name = StringField("Your name", render_kw={"autocomplete": "username"})
    password = new_password_field("Password", f"At least {SHORTEST_FOR_STAFF} characters.")
    crowd = WholeField("About how many are coming?", most=LARGEST_CROWD)
    cost = MoneyField(
        "What does one game cost?",
        currency_field="currency",
        description="Such as 2 or 0.50.",
    )
    most_to_lose = MoneyField(
        "What can you afford to lose?",
        currency_field="currency",
        description="The night cannot cost you more than this. The more it is, the larger the "
        "prizes. With 0, players only play each other.",
    )
    dice = RadioField(
        "How will they play?",
        choices=options({"phones": "On their phones", "cup": "With a cup and real dice"}),
        default="phones",
    )
    # The browser's script gives the zone, and picks the currency that is used there.
    time_zone = HiddenField(render_kw={"data-guess-zone": True})
    currency = SelectField("Currency")

    def hidden_names(self) -> set[str]:
        if self.chips.data == Chips.PLAY:
            return {"cost", "most_to_lose"}
        return {"most_to_lose"} if self.chips.data == Chips.CHARITY else set()

    def locate(self, blank: Settings) -> None:
        if self.time_zone.data not in available_timezones():
            self.time_zone.data = blank.time_zone
        if self.currency.data not in currencies():
            here = local_currency(text(self.time_zone), request.accept_languages.values())
            self.currency.data = here or blank.currency
        # Once the form has been sent, the currency is the banker's choice.
        zones = {} if request.method == "POST" else _zones_by_currency()
        self.currency.choices = [
            SelectChoice(code, code, render_kw={"data-zones": " ".join(zones.get(code, []))})
            for code in currencies()
        ]

    def chosen(self, blank: Settings) -> tuple[Settings, FirstNight]:
        chips, fee, value, most_to_lose = Chips(self.chips.data), PLAY_FEE, None, None
        if chips is not Chips.PLAY:
            cost = self.cost.data or Decimal(0)
            value = chip_value_for(cost)
            fee = _in_chips(cost, value, "cost", LARGEST_FEE)
            if not fee:
                raise BadAmount("Type more than 0, or choose to play for fun.", "cost")
            if chips is Chips.SOLD:
                afforded = self.most_to_lose.data or Decimal(0)
                most_to_lose = _in_chips(afforded, value, "most_to_lose", 1000 * LARGEST_FEE)
        answers = {
            "name": self.club_name(),
            "chips": chips,
            "chip_value": value,
            "welcome_chips": WELCOME_GAMES * fee,
            "crowd": self.crowd.value,
            "currency": self.currency.data,
            "time_zone": self.time_zone.data,
            "language": browsers_language() or blank.language,
        }
        night = FirstNight(self.crowd.value, fee, self.dice.data == "cup", most_to_lose)
        return blank.model_copy(update=answers), night


@cache
def _zones_by_currency() -> dict[str | None, list[str]]:
    found: dict[str | None, list[str]] = {}
    for zone in sorted(available_timezones()):
        found.setdefault(local_currency(zone, ()), []).append(zone)
    return found


def _in_chips(amount: Decimal, value: Decimal, field: str, most: int) -> int:
    if amount > most * value:
        raise BadAmount(f"Type at most {most * value:,.0f}.", field)
    return int(amount // value)


def _summary(bank: Settings, night: FirstNight) -> str:
    def cash(chips: int) -> str:
        return money(chips * (bank.cash_value or Decimal(1)), bank.currency)

    names = ", ".join(odds.name for odds in night.tables())
    said = [f"These tables are open: {names}."]
    if bank.chips is Chips.PLAY:
        said.append(f"Each guest is given {bank.welcome_chips} chips. A game costs {night.fee}.")
    else:
        said.append(f"A game costs {cash(night.fee)}. Sell chips at the desk, at {cash(1)} each.")
    if bank.chips is Chips.SOLD and night.bankroll < night.least_bankroll:
        said.append(
            "Players only play each other, so these tables cannot cost you anything. For games "
            f"against the house you would have to risk {cash(night.least_bankroll)}."
        )
    elif bank.chips is Chips.SOLD:
        said.append(
            f"The night could cost you {cash(night.bankroll)} at most. "
            "Have that much at hand to pay the winners."
        )
    return " ".join(said)


def require_link(token: str) -> None:
    expected = setup_token(reading(), service().store.is_waiting)
    if expected is None or not hmac.compare_digest(token.encode(), expected.encode()):
        raise NotFound("This set-up link is wrong, or has already been used.")


@blueprint.route("/set-up/<token>", methods=["GET", "POST"])
@public
def first_visit(token: str) -> ResponseReturnValue:
    require_link(token)
    if service().store.is_waiting:
        return go(url_for("restoring.restore_backup", token=token))
    form = SetUpForm()
    form.locate(settings())

    def handle() -> Response:
        bank, night = form.chosen(settings())
        password = Password.choose(text(form.password), Role.BANKER)
        # Booked as cash, a bankroll that nobody put in the box would be missing at closing.
        initial = InitialSetup(bank, text(form.name), password, night.bankroll, Method.FREE, night)
        auth.sign_in(write(lambda session: set_up(session, initial, now())))
        return go(url_for("settings.poster"), _summary(bank, night))

    return attempt(form, handle) or page(
        "sign_in/set_up.html", form=form, link=token, loss=service().state_dir.loss()
    )

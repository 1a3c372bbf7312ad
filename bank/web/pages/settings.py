"""The bank's settings, and the poster for its door."""

import secrets
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue
from segno.helpers import make_wifi_data
from sqlalchemy.orm import Session
from wtforms import RadioField, SelectChoice, SelectField, StringField
from wtforms.validators import Length

from bank.accounts import Role
from bank.cashier.settings import revise_settings
from bank.ops.computer import adapters, room_adapter
from bank.store.settings import LARGEST_CROWD, Chips, SignUp
from bank.tables.managing import list_tables
from bank.web.actions import Done, page, submit
from bank.web.auth import allow, me
from bank.web.context import now, reading, service, settings
from bank.web.forms.base import HidingForm, WholeField, options, text
from bank.web.forms.money import MoneyField, currencies
from bank.web.languages import language_names
from bank.web.pages.live import follow
from bank.web.pages.setup import BankForm
from bank.web.public_url import follows_the_network, public_url

blueprint = Blueprint("settings", __name__)


@cache
def _time_zones() -> list[SelectChoice]:
    return options({zone: zone.replace("_", " ") for zone in sorted(available_timezones())})


class SettingsForm(BankForm):
    crowd = WholeField("About how many are coming?", most=LARGEST_CROWD, optional=True)
    welcome_chips = WholeField("Chips given to each new player", least=0)
    chip_value = MoneyField(
        "Cash value of one chip", optional=True, currency_field="currency", description="Optional."
    )
    currency = SelectField("Currency", choices=lambda: options(currencies()))
    time_zone = SelectField("Time zone", choices=_time_zones)
    language = SelectField(
        "Language",
        choices=lambda: options(language_names()),
        description="For the scoreboard and all that you print. Each phone uses its own.",
    )
    buy_in_cap = WholeField("Most a player may buy", optional=True)
    loss_cap = WholeField("Most a player may lose", optional=True)

    def hidden_names(self) -> set[str]:
        return {"chip_value"} if self.chips.data == Chips.PLAY else {"welcome_chips"}

    def chosen(self) -> dict[str, Any]:
        as_typed = (
            "crowd",
            "welcome_chips",
            "currency",
            "time_zone",
            "language",
            "buy_in_cap",
            "loss_cap",
        )
        answers = {
            "name": self.club_name(),
            "chips": Chips(self.chips.data),
            "chip_value": self.chip_value.data or None,
        }
        return self.shown(answers | {name: self[name].data for name in as_typed})


class DoorForm(HidingForm):
    sign_up = RadioField(
        "Who may sign up?",
        choices=options(
            {
                SignUp.OPEN: "Anyone who can reach the bank",
                SignUp.CODE: "Anyone with the join code",
                SignUp.STAFF: "Nobody: accounts are made at the desk",
            }
        ),
    )
    join_code = StringField("Join code", [Length(max=40)])
    wifi_name = StringField("Wi-Fi name", [Length(max=32)], description="Optional.")
    wifi_password = StringField("Wi-Fi password", [Length(max=63)])

    def hidden_names(self) -> set[str]:
        return set() if self.sign_up.data == SignUp.CODE else {"join_code"}


@blueprint.route("/settings", methods=["GET", "POST"])
@allow(Role.BANKER)
def edit() -> ResponseReturnValue:
    form, banker = SettingsForm(obj=settings(), data={"title": settings().name}), me()

    def save(session: Session) -> Done:
        revise_settings(session, form.chosen(), banker, now())
        return Done(url_for("house.overview"), "The settings are saved.")

    return submit(form, save) or page("banker/settings.html", form=form)


def _new_join_code() -> str:
    """Wrong guesses are not counted, so it has too many forms to try. The QR code carries it."""
    return "".join(secrets.choice("acdefhjkmnprtuvwxy347") for _place in range(9))


@blueprint.route("/poster", methods=["GET", "POST"])
@allow(Role.BANKER)
def poster() -> ResponseReturnValue:
    bank, banker = settings(), me()
    form = DoorForm(data=bank.model_dump() | {"join_code": bank.join_code or _new_join_code()})

    def save(session: Session) -> Done:
        typed = {name: text(form[name]) for name in ("join_code", "wifi_name", "wifi_password")}
        revise_settings(session, form.shown({"sign_up": form.sign_up.data, **typed}), banker, now())
        return Done(url_for(".poster"), "The poster is up to date.")

    if done := submit(form, save):
        return done
    code = bank.join_code if bank.sign_up is SignUp.CODE else None
    door = (
        url_for("sign_in.home")
        if bank.sign_up is SignUp.STAFF
        else url_for("sign_in.sign_up", code=code)
    )
    security = "WPA" if bank.wifi_password else None
    wifi = bank.wifi_name and make_wifi_data(bank.wifi_name, bank.wifi_password or None, security)
    if follows_the_network():
        follow("room")
    tables = list_tables(reading())
    return page(
        "banker/poster.html",
        form=form,
        door=public_url(door),
        code=code,
        wifi=wifi,
        has_only_cups=bool(tables) and all(table.uses_real_dice for table in tables),
        adapters=adapters() if follows_the_network() else [],
        in_use=room_adapter(service().state_dir),
    )

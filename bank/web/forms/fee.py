"""The form with which a player pays for a game."""

from wtforms import HiddenField, StringField

from bank.games.entering import fixed_fee
from bank.games.state import GameState
from bank.web.forms.base import Form, text
from bank.web.forms.fields import WholeField


def only_fee(game: GameState) -> int | None:
    """The fee, if the player has no choice of it."""
    odds = game.odds
    return odds.min_fee if odds.min_fee == odds.max_fee else fixed_fee(game)


class FeeForm(Form):
    fee = WholeField("Your fee")
    seed = StringField(
        "Your own seed",
        description="Optional. Any words you like; leave it empty and your phone draws one.",
        render_kw={"autocomplete": "off"},
    )
    drawn_seed = HiddenField()
    # A withdrawn game is deleted, and then only the form knows where the player meant to sit.
    table = HiddenField()

    @property
    def chosen_seed(self) -> str | None:
        return text(self.seed) or text(self.drawn_seed) or None

    def hold_to(self, game: GameState) -> None:
        self.fee.least, self.fee.most = game.odds.min_fee, game.odds.max_fee

    def catch_up(self, game: GameState) -> None:
        """Someone else may have set a pot's fee since this form was drawn."""
        fee = only_fee(game)
        if fee is not None and self.fee.data != fee:
            self.fee.data, self.fee.raw_data = fee, None
            self.fee.errors = [f"Everyone in this game pays {fee:,}. No fee was taken yet."]

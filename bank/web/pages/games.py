"""One game, from paying to being paid."""

from typing import Any

from flask import Blueprint, current_app, g, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import DESK, Role, limits
from bank.fairness import commitment
from bank.games.clock import set_more_time
from bank.games.entering import (
    Entrant,
    enter,
    fixed_fee,
    has_enough_players,
    leave,
    require_may_pay,
    require_starter,
    require_welcome_at,
    start_game,
)
from bank.games.friends import join_rematch, offer_rematch, standing_rematch, suits_friends
from bank.games.offers import is_outdated, offer_game
from bank.games.playing import make_move, set_autopilot
from bank.games.state import GameState
from bank.games.storing import get_game, last_fee, was_withdrawn, with_every_seat
from bank.games.topics import lobby_subjects
from bank.refusals import NotFound, Refusal, why_not
from bank.store.models import Status
from bank.tables.invitations import invited_to
from bank.tables.jackpots import prize_on_offer
from bank.tables.managing import list_tables
from bank.tables.publishing import get_version, price_ahead
from bank.tables.state import MORE_TIME
from bank.web.actions import Done, go, page, press, press_and_return, submit
from bank.web.auth import allow, me, signed_in
from bank.web.context import now, reading, write
from bank.web.forms.games import FeeForm, only_fee
from bank.web.languages import said
from bank.web.pages.live import follow, part_url
from bank.web.views.dice import pressed_moves
from bank.web.views.figures import return_at_fee
from bank.web.views.game import CROWD, GameView
from bank.web.views.result import ResultView
from bank.words import _, joined

blueprint = Blueprint("games", __name__, url_prefix="/games/<id:game_id>")


@blueprint.get("")
@signed_in
def show(game_id: int) -> ResponseReturnValue:
    try:
        game = _for_my_page(reading(), get_game(reading(), game_id, only_for=me().id))
    except NotFound:
        if not was_withdrawn(reading(), game_id):
            raise
        why = _(
            "Game %(game)s was withdrawn before it started: its players had left, "
            "or the banker changed its odds or closed its table.",
            game=str(game_id),
        )
        return go(url_for("lobby.tables"), why, "missed")
    g.game_shown = game_id
    follow(*_subjects_of(game))
    if game.uses_real_dice and not game.is_over:
        if me().role in DESK:
            return go(url_for("scoring.sheets", game_id=game_id))
        return page("game/scored.html", game=game, view=GameView(game, me()))
    if game.status is Status.GATHERING and me().is_player and not game.seat_of(me().id):
        wanted = request.args.get("fee", type=int) or last_fee(reading(), me().id) or 10
        fee = only_fee(game) or max(min(wanted, _most_fee(game)), game.odds.min_fee)
        table_id = None if game.is_among_friends else game.table.id
        return _entry_page(game, FeeForm(data={"fee": fee, "table": table_id}))
    if game.is_over:
        return _result_page(game)
    g.shows_pause = True
    view = GameView(game, me())
    if game.status is Status.PLAYING:
        return page("game/play.html", game=game, view=view)
    may_start = has_enough_players(game) and not why_not(require_starter, reading(), game, me())
    invited = invited_to(reading(), game.table.id) if game.table.final_of else []
    missing = [player.name for player in invited if not game.seat_of(player.id)]
    return page("game/gathering.html", game=game, view=view, may_start=may_start, missing=missing)


def _for_my_page(session: Session, game: GameState) -> GameState:
    """Takes a game of which only my seat was read."""
    is_enough = game.order and GameView(game, me()).plays_in_a_crowd
    return game if is_enough else with_every_seat(session, game)


def _subjects_of(game: GameState) -> list[str]:
    """The first is the one whose moves the answer to a tap counts."""
    view = GameView(game, me())
    if view.plays_in_a_crowd:
        return [f"seat-{game.id}-{me().id}", f"sheets-{game.id}"]
    if game.status is Status.PLAYING:
        is_slow_news = view.is_crowded and not view.in_turns
    else:
        is_slow_news = game.table.seats > CROWD
    family = "sheets" if is_slow_news and not game.uses_real_dice else "game"
    return [f"{family}-{each}" for each in (game.id, game.rematch_game_id) if each]


def _result_page(game: GameState) -> ResponseReturnValue:
    view, rematch = ResultView(game, me()), standing_rematch(reading(), game, now())
    fee = get_version(reading(), game.table.odds_id).odds.min_fee
    obstacle = view.mine and why_not(require_welcome_at, reading(), game.table, me(), fee, now())
    return page("game/result.html", game=game, view=view, rematch=rematch, obstacle=obstacle)


@blueprint.post("")
@allow(Role.PLAYER)
def pay(game_id: int) -> ResponseReturnValue:
    form, player, here = FeeForm(), me(), url_for(".show", game_id=game_id)

    def take_seat(session: Session) -> Done:
        enter(session, game_id, Entrant(player, form.fee.value, form.chosen_seed), player, now())
        return Done(here)

    try:
        offer = get_game(reading(), game_id)
        form.hold_to(offer)
        price_ahead(reading(), offer.odds_id, offer.odds, form.fee.data)
        if "preview" in request.form:
            form.validate()
        elif done := submit(form, take_seat):
            return done
        game = get_game(reading(), game_id)
    except NotFound:
        return _lead_on(_("That game was withdrawn."), request.form.get("table", type=int), form)
    if game.seat_of(player.id):
        return go(
            here, _("You have already paid for this game. No second fee was taken."), "refused"
        )
    if is_outdated(game):
        why = _("The banker changed the odds.")
    elif game.status is not Status.GATHERING:
        why = _("That game is over.") if game.is_over else _("That game started without you.")
    else:
        form.catch_up(game)
        return _entry_page(game, form)
    return _lead_on(why, None if game.is_among_friends else game.table.id, form)


def _lead_on(why: str, table_id: int | None, form: FeeForm) -> ResponseReturnValue:
    """To the table's next game, unpaid: it has another seal, and may have other odds.
    Friends give no table, since its next game would be with strangers."""
    player, news, lobby = me(), joined([why, _("No fee was taken.")]), url_for("lobby.tables")
    if table_id is None:
        return go(lobby, news, "missed")
    if table_id not in {table.id for table in list_tables(reading())}:
        return go(lobby, joined([news, _("Its table is closed.")]), "missed")
    try:
        offered = write(lambda session: offer_game(session, table_id, player, now()).id)
    except Refusal as refusal:
        return go(lobby, joined([news, refusal.message]), "missed")
    there = url_for(".show", game_id=offered, fee=form.fee.data)
    advice = _("Here is the table's next game: check its odds and fee.")
    return go(there, joined([news, advice]), "missed")


def _entry_page(game: GameState, form: FeeForm) -> ResponseReturnValue:
    # The form must not change under someone who is typing in it.
    follow(*lobby_subjects([game.odds]), refresh=part_url(".paying", game_id=game.id))
    g.shows_pause = True
    bankroll = ledger.balance(reading(), ledger.HOUSE)
    return page(
        "game/enter.html",
        game=game,
        form=form,
        fee=form.fee.data or game.odds.min_fee,
        only_fee=only_fee(game),
        may_host=suits_friends(game.table) and not game.is_among_friends,
        jackpot=_jackpot(game),
        **_chance_to_pay(game),
        largest_fee=game.odds.largest_fee_covered(bankroll),
        commitment=game.server_seed and commitment(game.server_seed),
    )


@blueprint.get("/paying")
@allow(Role.PLAYER)
def paying(game_id: int) -> ResponseReturnValue:
    g.shows_pause = True
    try:
        game = get_game(reading(), game_id)
    except NotFound:
        follow("lobby")
        return page("game/paying_part.html", missed=_("This game has been withdrawn."))
    follow(*lobby_subjects([game.odds]))
    return page("game/paying_part.html", jackpot=_jackpot(game), **_chance_to_pay(game))


@blueprint.get("/return")
@allow(Role.PLAYER)
def return_at(game_id: int) -> ResponseReturnValue:
    """The fee page's line about the return, for the fee that is being typed."""
    odds, fee = get_game(reading(), game_id).odds, request.args.get("fee", type=int)
    return said(return_at_fee(odds, fee)), {"Content-Type": "text/plain; charset=utf-8"}


def _jackpot(game: GameState) -> int | None:
    return prize_on_offer(reading(), game.table.id, game.odds)


def _most_fee(game: GameState) -> int:
    """That this player's chips and loss limit allow."""
    chips = ledger.balance(reading(), ledger.player_account(me().id))
    room = limits.fee_room(reading(), me().id, now())
    return min(game.odds.max_fee, chips, chips if room is None else room)


def _chance_to_pay(game: GameState) -> dict[str, Any]:
    if game.seat_of(me().id):
        return {"missed": _("You have already paid for this game.")}
    if game.status is not Status.GATHERING:
        return {"missed": _("This game has gone ahead without you.")}
    if is_outdated(game):
        return {"missed": _("The banker has changed the odds.")}
    least = fixed_fee(game) or game.odds.min_fee
    return {
        "obstacle": why_not(require_may_pay, reading(), game, me(), least, now()),
        "least_fee": least,
        "most_fee": most if (most := _most_fee(game)) < game.odds.max_fee else None,
        "sure_fee": only_fee(game),
        "waiting": ", ".join(seat.name for seat in game.seats),
    }


@blueprint.post("/moves")
@allow(Role.PLAYER)
def move(game_id: int) -> ResponseReturnValue:
    player, here = me(), url_for(".show", game_id=game_id)

    def play(session: Session) -> GameState:
        step = request.form.get("step", -1, type=int)
        for ahead, chosen in enumerate(pressed_moves(request.form)):
            game = make_move(session, game_id, step + ahead, chosen, player, now())
        return game

    try:
        game = write(play)
    except Refusal as refusal:
        return go(here, refusal.message, "refused")
    if "Hooligan-Part" not in request.headers:
        return go(here)
    if (game := _for_my_page(reading(), game)).is_over:
        return go(here)
    # Not `page`, which would read the balance and the news, and no move changes those.
    tap = current_app.jinja_env.get_template("game/tap.html")
    return tap.render(game=game, view=GameView(game, player), me=player)


@blueprint.post("/start")
@allow(Role.PLAYER, *DESK)
def start(game_id: int) -> ResponseReturnValue:
    actor, here = me(), url_for(".show", game_id=game_id)
    seen = request.form.get("players", 0, type=int)
    return press_and_return(
        lambda session: start_game(session, game_id, actor, now(), players_seen=seen), here
    )


@blueprint.post("/leave")
@allow(Role.PLAYER)
def leave_game(game_id: int) -> ResponseReturnValue:
    player = me()

    def stand_up(session: Session) -> Done:
        leave(session, game_id, player.id, player, now())
        return Done(url_for("lobby.tables"), _("You have your fee back."))

    return press(stand_up, back=url_for(".show", game_id=game_id))


@blueprint.get("/finish")
@allow(Role.PLAYER)
def ask_to_finish(game_id: int) -> ResponseReturnValue:
    view = GameView(get_game(reading(), game_id), me())
    is_playing = view.game.status is Status.PLAYING and not view.game.uses_real_dice
    if not (is_playing and view.mine and view.has_frames_left):
        return go(url_for(".show", game_id=game_id))
    return page(
        "game/finish.html", game=view.game, frames_left=len(view.sheet(view.mine).open_points)
    )


@blueprint.post("/autopilot")
@allow(Role.PLAYER)
def autopilot(game_id: int) -> ResponseReturnValue:
    return _set_autopilot(game_id, me().id, request.form.get("on") == "yes")


@blueprint.post("/play-out/<id:account_id>")
@allow(*DESK)
def play_out(game_id: int, account_id: int) -> ResponseReturnValue:
    return _set_autopilot(game_id, account_id, True)


def _set_autopilot(game_id: int, account_id: int, is_on: bool) -> ResponseReturnValue:
    actor, here = me(), url_for(".show", game_id=game_id)
    return press_and_return(
        lambda session: set_autopilot(session, game_id, account_id, is_on, actor, now()), here
    )


@blueprint.post("/more-time/<id:account_id>")
@allow(*DESK)
def more_time(game_id: int, account_id: int) -> ResponseReturnValue:
    actor, is_on = me(), request.form.get("on") == "yes"

    def give(session: Session) -> Done:
        set_more_time(session, game_id, account_id, is_on, actor, now())
        name = get_game(session, game_id, account_id).require_seat(account_id).name
        if is_on:
            news = _(
                "%(name)s has %(times)s times as long for each frame, in later games too.",
                name=name,
                times=MORE_TIME,
            )
        else:
            news = _("%(name)s has the usual time from their next frame.", name=name)
        return Done(url_for(".show", game_id=game_id), news)

    return press(give, back=url_for(".show", game_id=game_id))


@blueprint.post("/rematch")
@allow(Role.PLAYER)
def rematch(game_id: int) -> ResponseReturnValue:
    player = me()

    def offer(session: Session) -> Done:
        if "joining" in request.form:
            offered = join_rematch(session, game_id, now())
        else:
            offered = offer_rematch(session, game_id, player, now())
        return Done(url_for(".show", game_id=offered.id))

    return press(offer, back=url_for(".show", game_id=game_id))

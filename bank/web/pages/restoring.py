"""Choosing the books: for a new bank, for one that has gone back, or in place of the open one."""

from pathlib import Path

from flask import Blueprint, current_app, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from wtforms import BooleanField, FileField, StringField
from wtforms.validators import Length

from bank.accounts import Role
from bank.accounts.people import has_banker
from bank.backups.choosing import choose
from bank.backups.create import explaining
from bank.backups.files import draft_in, work_folder
from bank.backups.going_back import keep_these_books, positions_known_of
from bank.backups.history import live_history
from bank.backups.places import typed_path
from bank.backups.restore import restore, what_is_restored
from bank.games.storing import games_with_status
from bank.refusals import BackupFailed, FurtherBooks, NotAllowed, UnreadableFile
from bank.store.models import Status
from bank.web.actions import attempt, go, page, tell
from bank.web.auth import allow, public
from bank.web.context import now, reading, service, store
from bank.web.cookies import load_keys
from bank.web.forms.base import Form, text
from bank.web.limits import BANKERS_UPLOAD_PATH, RESTORE_PATH
from bank.web.pages.setup import require_link
from bank.web.public_url import is_from_this_computer
from bank.web.views.backups import books_on_offer

blueprint = Blueprint("restoring", __name__)

_NEVER_SET_UP = "That was a backup of a bank that had never been set up."
_ELSEWHERE = "The books can be chosen only on the bank's own computer."


class BackupForm(Form):
    path = StringField(
        "Type where it is",
        [Length(max=1000)],
        description="A file, or a folder from which the latest is taken.",
    )
    file = FileField("Or choose a file", description="Its name ends in .db.")
    is_earlier = BooleanField("Go back to this earlier backup, without what came after it")


@blueprint.route(RESTORE_PATH.format("<token>"), methods=["GET", "POST"])
@public
def restore_backup(token: str) -> ResponseReturnValue:
    is_waiting = service().store.is_waiting
    if has_banker(reading()) and not is_waiting:
        return go(url_for("sign_in.home"), "This bank is open already.", "missed")
    require_link(token)
    if is_waiting and not is_from_this_computer():
        raise NotAllowed(_ELSEWHERE)
    return _choosing(link=token)


@blueprint.route("/house/backups/restore", methods=["GET", "POST"])
@blueprint.post(BANKERS_UPLOAD_PATH.format("<token>"))
@allow(Role.BANKER)
def replace_books(token: str = "") -> ResponseReturnValue:
    """The token only lifts the limit on the request's size."""
    if service().demo_accounts:
        return _choosing(why_not="The demo is thrown away, so nothing is restored into it.")
    if not is_from_this_computer():
        return _choosing(why_not="A backup can be restored only on the bank's own computer.")
    if games_with_status(reading(), Status.GATHERING, Status.PLAYING):
        return _choosing(why_not="A backup can be restored once no game is running.")
    return _choosing()


def _choosing(link: str | None = None, why_not: str | None = None) -> ResponseReturnValue:
    form, is_set_up = BackupForm(), has_banker(reading())

    def handle() -> Response:
        if "keep" in request.form and is_set_up:
            return _keep()
        if why_not:
            raise BackupFailed(why_not)
        earlier = bool(form.is_earlier.data)
        if upload := request.files.get("file"):
            name = str(upload.filename)
            with (
                explaining(f"Cannot take {name}"),
                draft_in(work_folder(service().folder)) as draft,
            ):
                upload.save(draft)
                return _restore(draft, name, "file", earlier)
        if not text(form.path).strip():
            raise BackupFailed("Type where a backup is, or choose its file.", "path")
        return _restore(path := typed_path(text(form.path)), path.name, "path", earlier)

    return attempt(form, handle) or page(
        "sign_in/restore.html",
        form=form,
        link=link,
        here_url=request.path if link else url_for(".replace_books"),
        upload_url=request.path if link else BANKERS_UPLOAD_PATH.format(service().upload_token),
        why_not=why_not,
        offers=books_on_offer(),
        here=live_history(reading()).summary if is_set_up else None,
        further=service().backups.further,
        loss=not is_set_up and service().state_dir.loss(),
    )


def _keep() -> Response:
    bank = service()
    known = [*positions_known_of(store(), bank.folder), *bank.backups.further]
    keep_these_books(bank.store, known, now())
    _carry_on()
    return go(url_for("sign_in.home"), "You are keeping these books. No other copy was deleted.")


def _restore(path: Path, name: str, field: str, earlier: bool) -> Response:
    folder, is_set_up = service().folder, has_banker(reading())
    try:
        choice = choose(path, folder, earlier=earlier)
        if is_set_up and not earlier and live_history(reading()).contains(choice.copy.position):
            raise FurtherBooks(
                "The books that are open now already have everything in that backup."
            )
    except FurtherBooks as refusal:
        again = "choose the file again, " if field == "file" else ""
        said = f"{refusal.message} To go back anyway, {again}tick the box and press Restore."
        raise BackupFailed(said, "is_earlier") from refusal
    except (UnreadableFile, BackupFailed) as refusal:
        raise BackupFailed(refusal.message.replace(path.name, name), field) from refusal
    report = restore(choice, store().engine.url, folder, now(), replace=is_set_up)
    if not report.is_sound:
        said = f"The books in {name} fail their audit, so nothing was restored."
        raise BackupFailed(f"{said} {report.findings[0]}", field)
    _carry_on()
    if service().setup_token:
        return go(url_for(".restore_backup", token=service().setup_token), _NEVER_SET_UP, "refused")
    tell("The bank is restored.")
    for sentence in what_is_restored(choice):
        tell(sentence, "typed")
    return go(url_for("sign_in.sign_in"))


def _carry_on() -> None:
    service().backups.look_again(store())
    service().drawn_sheets.clear()
    load_keys(current_app)

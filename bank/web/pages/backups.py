"""The banker's backups."""

from flask import Blueprint, request, send_file, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from werkzeug import Response
from wtforms import StringField
from wtforms.validators import Length

from bank.accounts import Role
from bank.ops.backups import keep_backup
from bank.ops.handing_over import Destination, note_backup
from bank.ops.kept_backups import ON_REQUEST, Backup, backups_in
from bank.ops.second_place import drives, prepare_place, shares_a_disk, use_second_place
from bank.refusals import BackupFailed, NotFound
from bank.store.keys import public_key
from bank.web.actions import Done, attempt, go, page, perform, press
from bank.web.context import now, reading, service, store
from bank.web.forms.base import Form, text
from bank.web.guards import allow, me
from bank.web.pages.live import follow
from bank.web.views.safety import backup_troubles, kept_elsewhere, kept_here

blueprint = Blueprint("backups", __name__, url_prefix="/house/backups")


class PlaceForm(Form):
    folder = StringField(
        "Folder",
        [Length(max=1000)],
        description="Its whole path on the bank's computer. A folder that syncs elsewhere will do.",
    )


def _prepared(number: int | None) -> Backup | None:
    """The very copy that the journal noted, so a later seed cannot leave unrecorded."""
    copies = backups_in(kept_here().folder) if number else []
    return next(
        (each for each in copies if (each.occasion, each.number) == (ON_REQUEST, number)), None
    )


@blueprint.route("", methods=["GET", "POST"])
@allow(Role.BANKER)
def show() -> ResponseReturnValue:
    form, banker = PlaceForm(), me()

    def choose() -> Response:
        if service().demo_accounts:
            raise BackupFailed("The demo is thrown away, so it keeps no second copy.", "folder")
        folder = prepare_place(text(form.folder), public_key(reading()), service().folder)

        def note(session: Session) -> Done:
            note_backup(session, Destination.SECOND_PLACE, banker, now())
            use_second_place(service().refuge, folder)
            return Done(url_for(".show"), "Backups now go to the second place as well.")

        return perform(note)

    if done := attempt(form, choose):
        return done
    follow("room", refresh=url_for(".show"))
    second = kept_elsewhere()
    in_use = second.folder.parent if second else None
    return page(
        "banker/backups.html",
        form=form,
        here=kept_here(),
        second=second,
        is_same_disk=second and shares_a_disk(second.folder, service().folder),
        drives=[] if service().demo_accounts else [each for each in drives() if each != in_use],
        troubles=list(backup_troubles()),
        prepared=_prepared(request.args.get("prepared", type=int)),
    )


@blueprint.post("/no-second-place")
@allow(Role.BANKER)
def give_up_second_place() -> ResponseReturnValue:
    def give_up(_session: Session) -> Done:
        use_second_place(service().refuge, None)
        return Done(url_for(".show"), "No more backups go there. Those that it has are kept.")

    return press(give_up, url_for(".show"))


@blueprint.post("/now")
@allow(Role.BANKER)
def back_up_now() -> ResponseReturnValue:
    back = url_for(".show")
    try:
        keep_backup(store(), ON_REQUEST, now(), service().folder)
    except BackupFailed as failure:
        return go(back, failure.message, "refused")
    return go(back, "A backup is made, and checked.")


@blueprint.post("/download")
@allow(Role.BANKER)
def prepare_download() -> ResponseReturnValue:
    banker, noted = me(), None

    def note(session: Session) -> Done:
        nonlocal noted
        noted = note_backup(session, Destination.DOWNLOAD, banker, now()).number
        return Done(url_for(".show", prepared=noted))

    done = press(note, url_for(".show"))
    try:
        if noted:
            keep_backup(store(), f"{ON_REQUEST}-{noted}", now(), service().folder)
    except BackupFailed as failure:
        return go(url_for(".show"), failure.message, "refused")
    return done


@blueprint.get("/<id:number>.db")
@allow(Role.BANKER)
def download(number: int) -> ResponseReturnValue:
    if not (backup := _prepared(number)):
        raise NotFound("That copy is no longer kept. Download a new one from the Backups page.")
    response = send_file(backup.path, "application/vnd.sqlite3", as_attachment=True)
    response.headers["Cache-Control"] = "no-store"
    return response

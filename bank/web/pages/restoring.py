"""Bringing back a bank from a backup, in place of setting up a new one."""

import tempfile
from pathlib import Path

from flask import Blueprint, current_app, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from wtforms import BooleanField, FileField, StringField
from wtforms.validators import Length

from bank.accounts.people import has_banker
from bank.ops.finding_backups import backups_within, found_backups, later_than
from bank.ops.restoring import restore
from bank.ops.second_place import is_folder, typed_path
from bank.refusals import BackupFailed, UnreadableFile
from bank.web.actions import attempt, go, page
from bank.web.context import now, reading, service, store
from bank.web.cookies import load_keys
from bank.web.forms.base import Form, text
from bank.web.guards import public
from bank.web.pages.setup import require_link
from bank.web.sizes import RESTORE_PATH

blueprint = Blueprint("restoring", __name__)

MOST_OFFERED = 6
_NEVER_SET_UP = "That was a backup of a bank that had never been set up."


class BackupForm(Form):
    file = FileField("Choose a backup file", description="Its name ends in .db.")
    path = StringField(
        "Or type where it is",
        [Length(max=1000)],
        description="On the bank's computer. From a folder, the latest backup is taken.",
    )
    is_earlier = BooleanField("Go back to this earlier backup, and lose what came after it")


def _backup_at(typed: str) -> Path:
    if not typed.strip():
        raise BackupFailed("Choose a backup file, or type where one is.", "file")
    if not is_folder(path := typed_path(typed)):
        return path
    if not (found := backups_within(path)):
        raise BackupFailed("There is no whole backup in that folder.", "path")
    return found[0].path


def _restore(backup: Path, name: str, field: str, may_be_earlier: bool) -> Response:
    if not may_be_earlier and (later := later_than(backup, service().folder)):
        raise BackupFailed(
            f"A later backup than {name} was found, which reaches entry {later.entries:,}. Restore "
            "that one, or choose this one again and tick the box.",
            "is_earlier",
        )
    try:
        report = restore(backup, store().engine.url, now())
    except UnreadableFile as refusal:
        raise BackupFailed(f"{name} is not a whole backup of a bank.", field) from refusal
    if not report.is_sound:
        said = f"The books in {name} fail their audit, so nothing was restored."
        raise BackupFailed(f"{said} {report.findings[0]}", field)
    load_keys(current_app)
    if service().setup_token:
        return go(url_for(".restore_backup", token=service().setup_token), _NEVER_SET_UP, "refused")
    said = (
        f"The bank is restored, with {report.entries:,} entries that pass their audit. Unfinished "
        "games were voided and their fees returned. Everyone signs in again."
    )
    return go(url_for("door.sign_in"), said)


@blueprint.route(RESTORE_PATH.format("<token>"), methods=["GET", "POST"])
@public
def restore_backup(token: str) -> ResponseReturnValue:
    if has_banker(reading()):
        return go(url_for("door.home"), "This bank is open already.", "missed")
    require_link(token)
    form = BackupForm()

    def handle() -> Response:
        is_earlier = bool(form.is_earlier.data)
        if not (upload := request.files.get("file")):
            return _restore(backup := _backup_at(text(form.path)), backup.name, "path", is_earlier)
        with tempfile.TemporaryDirectory() as folder:
            upload.save(backup := Path(folder, "backup.db"))
            return _restore(backup, str(upload.filename), "file", is_earlier)

    return attempt(form, handle) or page(
        "door/restore.html",
        form=form,
        link=token,
        loss=service().refuge.loss(),
        found=found_backups(service().folder)[:MOST_OFFERED],
    )

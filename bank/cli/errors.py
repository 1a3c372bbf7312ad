"""The one place where a failure becomes a sentence and an exit status."""

import io
import sys
from typing import Any

import click

from bank.refusals import Refusal

FOUND_A_FAULT = 1
# In the context's `meta`. The window that an icon opens would close before it could be read.
WAITS_AFTER_AN_ERROR = "hooligan.waits_after_an_error"


class CannotProceed(click.ClickException):
    exit_code = 2


class PlainSpokenGroup(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Redirected on Windows, it has a code page that cannot spell every name.
            sys.stdout.reconfigure(errors="replace")
        try:
            return self._invoke_plainly(ctx)
        except CannotProceed as failure:
            if not ctx.meta.get(WAITS_AFTER_AN_ERROR):
                raise
            failure.show()
            click.pause("Press any key to close this window.", err=True)
            raise click.exceptions.Exit(failure.exit_code) from failure

    def _invoke_plainly(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except (click.Abort, KeyboardInterrupt) as error:
            # Click would exit with 1, which here means that a check found a fault.
            raise CannotProceed("Stopped before the end.") from error
        except Refusal as refusal:
            cause = _database_trouble(refusal.__cause__) if refusal.code == "try_again" else None
            raise CannotProceed(cause or refusal.message) from refusal
        except OSError as error:
            place = f"{click.format_filename(error.filename)}: " if error.filename else ""
            raise CannotProceed(f"{place}{error.strerror or error}") from error
        except Exception as error:
            if trouble := _database_trouble(error):
                raise CannotProceed(trouble) from error
            raise


def _database_trouble(error: BaseException | None) -> str | None:
    from sqlalchemy.exc import SQLAlchemyError

    from bank.store.trouble import cause_of

    if not isinstance(error, SQLAlchemyError):
        return None
    return f"The database could not be used: {cause_of(error)}"

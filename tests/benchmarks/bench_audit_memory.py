"""1,000,000 entries: 100,000 of played games, and the rest of games paid for and then voided."""

from tests.benchmarks.banks import LONG_HISTORY, bank_of
from tests.benchmarks.commands import audit, export, hooligan, memory_row


def rows():
    with bank_of(*LONG_HISTORY) as url:
        yield memory_row("audit", audit(url))
        journal, exporting = export(url, "journal")
        yield memory_row("export", exporting)
        yield memory_row("verify", hooligan("verify", journal))

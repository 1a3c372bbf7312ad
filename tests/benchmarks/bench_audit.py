"""100,000 entries of played games, beside hledger and bean-check on our export of them."""

import shutil
import sys

from tests.benchmarks.banks import bank_of
from tests.benchmarks.commands import audit, cost_of, export, hooligan, memory_row
from tests.benchmarks.measuring import Row

ENTRIES = 100_000
BEAN_CHECK = (sys.executable, "-m", "beancount.scripts.check", "--no-cache")


def rows():
    if not shutil.which("hledger"):
        sys.exit("This benchmark needs hledger on the PATH.")
    with bank_of(ENTRIES) as url:
        hledger = cost_of("hledger", "check", "-f", export(url, "hledger")[0])
        books = audit(url, "--books-only")
        bean = cost_of(*BEAN_CHECK, export(url, "beancount")[0])
        replay = audit(url)
        journal, exporting = export(url, "journal")
        verifying = hooligan("verify", journal)
    for clock, measure in (("elapsed", "seconds"), ("processor", "processor_seconds")):
        ours, full, *peers = (getattr(cost, measure) for cost in (books, replay, hledger, bean))
        yield Row(f"audit --books-only, to the faster peer ({clock})", ours, min(peers), "s", 1)
        yield Row(f"audit, to bean-check ({clock})", full, peers[1], "s", 2)
    yield memory_row("audit --books-only", books)
    yield memory_row("audit", replay)
    yield memory_row("export", exporting)
    yield memory_row("verify", verifying)

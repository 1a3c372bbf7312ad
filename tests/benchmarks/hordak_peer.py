"""Runs in django-hordak's own environment, on the database in DATABASE_URL.

For each line of input, a number of seconds, it posts for that long and prints the rate.
"""

import sys
from functools import partial

import dj_database_url
import django
from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connections

from tests.benchmarks.measuring import rate_of


def main(writers):
    settings.configure(
        DATABASES={"default": dj_database_url.config()},
        INSTALLED_APPS=["django.contrib.contenttypes", "django.contrib.auth", "mptt", "hordak"],
        USE_TZ=True,
    )
    django.setup()
    call_command("migrate", verbosity=0)
    from hordak.models import Account, AccountType, Transaction
    from moneyed import Money

    cash = Account.objects.create(name="Cash", type=AccountType.asset, currencies=["EUR"])
    posted = []

    def post(player, connection):
        # Each round has new threads, which must not pay for new connections.
        connections[DEFAULT_DB_ALIAS] = connection
        player.transfer_to(cash, Money(10, "EUR"))
        posted.append(player)

    posters = []
    for number in range(writers):
        player = Account.objects.create(
            name=f"Player {number}", type=AccountType.liability, currencies=["EUR"]
        )
        connection = connections.create_connection(DEFAULT_DB_ALIAS)
        connection.inc_thread_sharing()
        posters.append(partial(post, player, connection))
    for line in sys.stdin:
        print(rate_of(posters, float(line)), flush=True)
    assert Transaction.objects.count() == len(posted) > 0


if __name__ == "__main__":
    main(int(sys.argv[1]))

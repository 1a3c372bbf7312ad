"""Making and finding accounts, and giving one a new password."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import Text, cast, delete, literal, select, update
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts.codes import TYPED, drop_codes, new_code, subjects_of
from bank.accounts.names import (
    LONGEST_NAME,
    look_key,
    name_key,
    require_visible,
    search_key,
    tidy_name,
)
from bank.accounts.person import DESK, STAFF, Person
from bank.accounts.sign_in import Password, count_attempt, forgive_attempts
from bank.ledger import Draft, EntryKind
from bank.refusals import NameTaken, NotAllowed, NotFound, WeakPassword, WrongCode
from bank.store.models import Account, Code, Login, Purpose, Role
from bank.store.settings import Chips, read_settings
from bank.store.statements import dialect_of, upsert
from bank.store.transactions import Store
from bank.words import _

# `player_account` in SQL, for joining people to their chips.
PLAYER_ACCOUNT = literal("player:") + cast(Account.id, Text)


def name_columns(name: str) -> dict[str, str]:
    """A new name, as it is stored."""
    shown = tidy_name(name)
    require_visible(shown)
    return {
        "name": shown,
        "name_key": name_key(shown),
        "search_key": search_key(shown),
        "look_key": look_key(shown),
    }


def add_account(
    session: Session,
    name: str,
    role: Role,
    password: Password | None,
    actor: Person | None,
    now: datetime,
) -> Person:
    """With no password, the account cannot sign in until it is given one."""
    columns = name_columns(name)
    shown = columns["name"]
    password_hash = password.hash_for(role) if password else None
    account_id = session.scalar(
        upsert(dialect_of(session), Account)
        .values(
            **columns,
            role=role,
            password_hash=password_hash,
            created_at=now,
        )
        # The name's key and its look are each unique, so of two at once only one is made.
        .on_conflict_do_nothing()
        .returning(Account.id)
    )
    if account_id is None:
        raise name_taken(shown)
    if role is not Role.PLAYER:
        appointed = Draft(EntryKind.ROLE, data={"account": account_id, "role": role.value})
        ledger.lock(session, now).post(appointed, actor.id if actor else None)
    return Person(account_id, shown, role)


def name_taken(name: str) -> NameTaken:
    said = _(
        "Someone here is already called %(name)s. If this is another person, use a fuller name.",
        name=name,
    )
    return NameTaken(said, "name")


def set_password(session: Session, account_id: int, password: Password) -> None:
    """Signs the account out everywhere, since the old password may be known to someone else."""
    account = get_account(session, account_id)
    account.password_hash = password.hash_for(account.role)
    drop_codes(session, account_id, *TYPED)
    session.execute(delete(Login).where(Login.account_id == account_id))
    session.execute(update(Code).where(Code.is_card_of(account_id)).values(is_spent=True))
    forgive_attempts(session, account.name_key)


def claim_without_pin(session: Session, account_id: int) -> None:
    if read_settings(session).chips is Chips.SOLD:
        raise WeakPassword(
            _("Choose a six-digit PIN, since chips are worth money here."), "password"
        )
    get_account(session, account_id).came_without_pin = True
    session.execute(update(Code).where(Code.is_card_of(account_id)).values(is_spent=True))


def add_pin(session: Session, account_id: int, password: Password) -> None:
    """For a player who is signed in with none, and so has no old one to show."""
    session.execute(
        select(Account.id).where(Account.id == account_id).with_for_update(key_share=True)
    )
    account = get_account(session, account_id)
    if account.password_hash or not account.came_without_pin:
        raise NotAllowed(_("This account has just been changed. Sign in again."))
    set_password(session, account_id, password)


def issue_code(session: Session, account_id: int, actor: Person, now: datetime) -> str:
    """Whoever holds the code can take over the account, so the journal notes who made it."""
    # The role is read under the lock, or a cashier could get a code for one being made banker.
    books = ledger.lock(session, now)
    account = get_account(session, account_id)
    actor.require(*(DESK if account.role is Role.PLAYER else [Role.BANKER]))
    if account.on_duty:
        actor.require_other_than(account_id)
    books.post(Draft(EntryKind.ACCESS, data={"account": account_id}), actor.id)
    code = new_code(session, Purpose.SIGN_IN, account_id, now)
    forgive_attempts(session, account.name_key)
    return code


def redeem_code(
    store: Store, name: str, code: str, password: Password, address: str, now: datetime
) -> Person:
    """Guesses are counted with those at the password, in a transaction that no refusal undoes."""
    key = name_key(name)

    def attempt(session: Session) -> Person | None:
        account = count_attempt(session, key, address, now)
        if not (account and account.id in subjects_of(session, Purpose.SIGN_IN, code, now)):
            return None
        set_password(session, account.id, password)
        return Person.of(account)

    if person := store.write(attempt):
        return person
    raise WrongCode(
        _("That code is wrong for that name, used, or too old. Ask the cashier."), "code"
    )


def get_account(session: Session, account_id: int) -> Account:
    account = session.get(Account, account_id)
    if account and account.merged_into:
        raise NotFound(
            _(
                "Account %(old)s was merged into account %(kept)s.",
                old=str(account_id),
                kept=str(account.merged_into),
            ),
            "account",
        )
    if account is None or account.is_erased:
        raise NotFound(_("There is no account %(number)s.", number=str(account_id)), "account")
    return account


def get_player(session: Session, account_id: int) -> Person:
    person = Person.of(get_account(session, account_id))
    person.require(Role.PLAYER)
    return person


def account_named(session: Session, name: str) -> Account:
    account = session.scalar(select(Account).where(Account.name_key == name_key(name)))
    if account is None:
        raise NotFound(_("Nobody here is called %(name)s.", name=tidy_name(name)), "name")
    return account


def namesake(session: Session, name: str) -> Account | None:
    """Whoever has this name, or one that looks the same."""
    shown = tidy_name(name)
    same = (Account.name_key == name_key(shown)) | (Account.look_key == look_key(shown))
    return session.scalar(select(Account).where(same).limit(1))


def has_banker(session: Session) -> bool:
    return (
        session.scalar(select(Account.id).where(Account.role == Role.BANKER).limit(1)) is not None
    )


def names_of(session: Session, account_ids: Iterable[int | None]) -> dict[int, str]:
    wanted = {account_id for account_id in account_ids if account_id is not None}
    rows = session.execute(select(Account.id, Account.name).where(Account.id.in_(wanted)))
    return {row.id: row.name for row in rows}


def find_players(session: Session, letters: str = "", most: int = 12) -> list[Person]:
    """Those whose names begin with the letters come first. With no letters, the newest."""
    query = select(Account).where(Account.role == Role.PLAYER, ~Account.is_erased).limit(most)
    if wanted := search_key(letters[: LONGEST_NAME * 2]):
        begins = Account.search_key.startswith(wanted, autoescape=True)
        query = query.where(Account.search_key.contains(wanted, autoescape=True))
        query = query.order_by(begins.desc(), Account.search_key)
    return [Person.of(account) for account in session.scalars(query.order_by(Account.id.desc()))]


def list_staff(session: Session) -> list[Person]:
    query = select(Account).where(Account.role.in_(STAFF)).order_by(Account.search_key)
    return [Person.of(account) for account in session.scalars(query)]

"""One step: a request reaches the bank, perhaps fails, and is judged against the model."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from sqlalchemy import func, select

from bank.games.records import read_record
from bank.refusals import KeyReused, Refusal, TryAgain
from bank.store.idempotency import Claim, once
from bank.store.models import Balance, Game, Head, IdempotencyKey, Status
from tests.faults.simulation.driver import Fault, Moment, Saboteur
from tests.faults.simulation.model import require
from tests.faults.simulation.world import Request

_STATE = select(
    Head.hash,
    Head.at,
    select(func.sum(Game.version)).scalar_subquery(),
    select(func.count()).select_from(IdempotencyKey).scalar_subquery(),
)
_BALANCES = select(Balance.account, Balance.chips)


@dataclass
class Letter:
    """A request with its key, which may be delivered any number of times."""

    request: Request
    claim: Claim | None
    # What the bank committed, whether or not the sender heard.
    committed: dict | None = None


class Courier:
    def __init__(self, world):
        self.world, self.saboteur = world, Saboteur(world.store.engine)
        # A checkpoint follows a commit, so a failure there is rightly not told to the sender.
        world.store.checkpoint = self.saboteur.sparing(world.store.checkpoint)
        self.trace, self.seen = [], Counter()
        self._keys, self._statements = Counter(), Counter()
        self._state = self._check_balances()

    def address(self, request):
        if request.actor is None:
            return Letter(request, None)
        # Everyone counts from 1, so different people use the same keys.
        self._keys[request.actor.id] += 1
        key = str(self._keys[request.actor.id])
        return Letter(request, Claim(request.actor.id, key, request.name))

    def some_fault(self, letter):
        random = self.world.random
        moment = random.choice([Moment.STATEMENT, *Moment])
        most = self._statements[letter.request.name] or 8
        statement = random.randint(1, most) if moment is Moment.STATEMENT else 0
        return Fault(moment, statement, is_severe=random.random() < 0.3)

    def deliver(self, letter, fault=None):
        """Returns what the sender hears: an answer or a refusal."""
        request, model = letter.request, self.world.model
        self.trace.append(f"{len(self.trace) + 1} {request.name} {letter.claim}")
        model.now = max(self.world.now, self._state.at)
        is_repeat = letter.claim is not None and letter.committed is not None
        objections = {} if is_repeat else request.objections()
        heard, answer, fired = self._send(letter, fault)
        outcome = (
            fired.moment if fired else getattr(heard, "code", "repeated" if is_repeat else "done")
        )
        self.trace[-1] += f": {fired or outcome} {answer}"
        self.seen.update([str(outcome), f"{request.name} {outcome}"])

        require(isinstance(heard, TryAgain) == bool(fired), f"after {fired}, it said {heard!r}")
        is_committed = fired.moment is Moment.REPLY if fired else not isinstance(heard, Refusal)
        if is_repeat and (is_committed or not fired):
            require(answer == letter.committed, f"a repeat got {heard!r}, not {letter.committed}")
        elif is_committed:
            require(answer is not None, "it committed before it had finished")
            due = [refusal.code for refusal, is_due in objections.items() if is_due]
            require(not due, f"it was accepted in spite of {due}")
            letter.committed = answer
            request.effect(answer["result"])
            self._follow(request.game)
        elif not fired:
            require(objections.get(type(heard), True), f"it was wrongly refused: {heard!r}")
            require(not isinstance(heard, KeyReused), "an unused key was refused")

        before, self._state = self._state, self._check_balances()
        self.trace[-1] += f" {self._state.hash}"
        if is_repeat or not is_committed:
            require(self._state == before, "a failure, refusal or repeat changed the database")
        return heard

    def misuse_key(self, letter):
        """A committed request's key, on a different request."""
        claim = Claim(letter.claim.account_id, letter.claim.key, "something else")
        heard, _, _ = self._send(Letter(letter.request, claim), None)
        require(isinstance(heard, KeyReused), f"a reused key got {heard!r}")
        self.seen[heard.code] += 1

    def _send(self, letter, fault):
        now, name, answer = self.world.now, letter.request.name, None

        def perform(session):
            nonlocal answer
            answer = once(
                session, letter.claim, now, lambda s: {"result": letter.request.use_case(s, now)}
            )
            return answer

        self.saboteur.arm(fault)
        try:
            heard = self.world.store.write(perform)
        except Refusal as refusal:
            heard = refusal
        finally:
            fired = self.saboteur.fired
            self._statements[name] = max(self._statements[name], self.saboteur.statements)
            self.saboteur.arm(None)
        return heard, answer, fired

    def _follow(self, game):
        """The model takes the dice from the bank, and works out the payouts itself."""
        if game is None or game.uses_real_dice or game.state != "playing":
            return
        with self.world.store.read() as session:
            stored = session.execute(select(Game.status, Game.order).where(Game.id == game.id))
            status, order = stored.one()
            if status in (Status.SETTLED, Status.HELD):
                sheets = defaultdict(dict)
                for frame in read_record(session, game.id)["frames"]:
                    sheets[frame["seat"]][frame["point"]] = frame["count"]
                self.world.model.settle(game, sheets, order)
                self.seen[f"{game.terms.kind} paid"] += 1
                self.seen.update(["jackpot won"] * len(game.shares))
                self.seen.update(["added paid"] * bool(game.terms.added))

    def _check_balances(self):
        with self.world.store.read() as session:
            found, state = dict(session.execute(_BALANCES).all()), session.execute(_STATE).one()
        due = self.world.model.balances()
        wrong = [
            f"{account} holds {found.get(account, 0)}, not {due.get(account, 0)}"
            for account in sorted(found.keys() | due.keys())
            if found.get(account, 0) != due.get(account, 0)
        ]
        require(not wrong, "; ".join(wrong))
        return state

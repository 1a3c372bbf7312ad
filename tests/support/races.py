"""Real threads, released together."""

import threading
from concurrent.futures import ThreadPoolExecutor

from bank.refusals import Refusal


def at_once(*actions):
    """Each action's answer or refusal, in the order given. Any other error is raised."""
    gate = threading.Barrier(len(actions))

    def run(action):
        gate.wait()
        try:
            return action()
        except Refusal as refusal:
            return refusal

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))


def refusals(outcomes):
    return [type(outcome) for outcome in outcomes if isinstance(outcome, Refusal)]

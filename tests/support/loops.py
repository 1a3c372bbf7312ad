"""Playwright keeps an event loop running in the main thread, where no other can then run."""

import asyncio
from concurrent.futures import ThreadPoolExecutor


def in_another_thread(job):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(job).result()


def run_apart(coroutine):
    return in_another_thread(lambda: asyncio.run(coroutine))

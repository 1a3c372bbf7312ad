"""Putting many cases to the browser's checker at once."""

import json

from bank.fairness import check_record
from bank.refusals import UnreadableFile

_VERDICT = """(text) => {
  try {
    const { findings, unchecked } = Records.check(JSON.parse(text));
    return { verdict: findings.length ? "unsound" : "sound", said: findings.join(" "), unchecked };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { verdict: "unreadable", said: error.message };
  }
}"""


def ask(page, function, cases):
    """The function's answer for each case. They cross as one text, which is far quicker."""
    each = f"(text) => JSON.stringify(JSON.parse(text).map((each) => ({function})(each)))"
    return json.loads(page.evaluate(each, json.dumps(cases)))


def browser_says(page, records):
    return ask(page, _VERDICT, [json.dumps(record) for record in records])


def python_says(record):
    try:
        return "unsound" if check_record(record) else "sound"
    except UnreadableFile:
        return "unreadable"

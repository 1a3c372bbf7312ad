"""How large any part of an odds file may be, and what it is when left out."""

MAX_FILE_BYTES = 64 * 1024
# With its form, it must fit in the largest request that the service takes.
MAX_WORKBOOK_BYTES = 200 * 1024
MAX_UNPACKED_BYTES = 10_000_000
MAX_WORKBOOK_CELLS = 100_000
MAX_BANDS = 500
MAX_RETURNS = 100_000
MAX_DECIMALS = 6
MAX_FEE = 1_000_000_000
# A prize in chips, a jackpot's start or growth, or what the house adds to a pot.
MAX_PRIZE = 1_000_000_000
MAX_NAME_LENGTH = 60
MAX_NOTES_LENGTH = 500
MAX_PLACES = 100
MAX_HEAD_START = 1_000
MAX_TOTAL = 999_999
# Above any payout, and still a whole number that JSON carries exactly.
MAX_CHIPS = 10**15
# One total, one price or one share, as typed.
MAX_SPELLING_LENGTH = 60
# Of either side of a price in lowest terms, so that its wording fits the length above.
MAX_DIGITS = 18

DEFAULT_NAME = "Untitled odds"
DEFAULT_MIN_FEE = 1
DEFAULT_MAX_FEE = 1_000

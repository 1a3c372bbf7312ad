"""`python -m bank.cli`, for when `hooligan` is not on the path."""

from bank.cli import main

if __name__ == "__main__":
    main(prog_name="hooligan")

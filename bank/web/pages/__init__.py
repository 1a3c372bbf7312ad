"""The pages, a blueprint for each part of the club."""

from flask import Flask

from bank.web.pages import (
    account,
    board,
    desk,
    door,
    games,
    house,
    journal,
    lab,
    live,
    lobby,
    odds,
    setup,
    tables,
    tokens,
)


def install(app: Flask) -> None:
    for part in (
        account,
        board,
        desk,
        door,
        games,
        house,
        journal,
        lab,
        live,
        lobby,
        odds,
        setup,
        tables,
        tokens,
    ):
        app.register_blueprint(part.blueprint)

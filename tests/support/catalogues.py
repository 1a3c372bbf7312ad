"""`make messages`: finds every message in the source, and brings the catalogues up to date."""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from bank.web.languages import FOLDER, language_names, read_catalogue

ROOT = Path(__file__).parents[2]
TEMPLATE = Path(FOLDER, "messages.pot")
SOURCES = {
    "bank/**/*.py": "python",
    "templates/**/*.html": "jinja2.ext:babel_extract",
    "bank/web/static/**/*.js": "javascript",
}
OPTIONS = {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}
# These define the functions that mark a message.
NOT_MESSAGES = {"bank/words.py", "bank/web/languages.py", "bank/web/static/words.js"}
KEYWORDS = {"_": None, "gettext": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}


def extracted():
    found = Catalog(project="Hooligan Bank", header_comment="", fuzzy=False)
    for pattern, method in SOURCES.items():
        for path in sorted(ROOT.glob(pattern)):
            if (name := path.relative_to(ROOT).as_posix()) in NOT_MESSAGES:
                continue
            for _, message, notes, context in extract_from_file(
                method, path, KEYWORDS, ["Translators:"], OPTIONS, strip_comment_tags=True
            ):
                # A catalogue would file "Chip" and "Chip" with a plural under one key.
                earlier = found.get(message, context)
                assert not earlier or earlier.id == message, f"{name} rewords {earlier.id}."
                found.add(message, None, [(name, None)], auto_comments=notes, context=context)
    return found


def save(catalogue, path):
    with path.open("wb") as file:
        write_po(file, catalogue, width=110, ignore_obsolete=True, include_lineno=False)


def main():
    save(template := extracted(), TEMPLATE)
    for code in list(language_names())[1:]:
        catalogue = read_catalogue(code)
        catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
        save(catalogue, Path(FOLDER, f"{code}.po"))
        print(f"{code}.po: {sum(not any(texts(each.string)) for each in catalogue)} to translate")


def texts(forms):
    """A message's singular and plurals, or its one text."""
    return list(forms) if isinstance(forms, tuple | list) else [forms or ""]


if __name__ == "__main__":
    main()

"""Every message is in every catalogue, with the same values and markup."""

import re
from collections import Counter

import pytest
from babel.messages.pofile import read_po
from jinja2 import Environment, nodes

from bank.web.languages import language_names, read_catalogue
from tests.support.catalogues import ROOT, TEMPLATE, extracted, texts

TRANSLATED = list(language_names())[1:]
# The banker's and the auditor's own.
IN_ENGLISH = re.compile(
    r"(api|auditor|banker|members)/|macros/(price|report)|odds/(fields|import|lab|offer|shelf)"
    r"|seasons/(delete|plan)|sign_in/(restore|set_up)"
)


@pytest.fixture(scope="module")
def in_the_source():
    return extracted()


def listed(catalogue):
    """A script is sent only the messages that are filed under a script."""
    return {
        (each.context, *texts(each.id), any(file.endswith(".js") for file, _ in each.locations))
        for each in catalogue
        if each.id
    }


def test_the_template_for_new_languages_is_up_to_date(in_the_source):
    with TEMPLATE.open("rb") as file:
        assert listed(read_po(file)) == listed(in_the_source), "Run `make messages`."


@pytest.mark.parametrize("code", TRANSLATED)
def test_no_message_is_missing_or_stale(in_the_source, code):
    catalogue = read_catalogue(code)
    assert listed(catalogue) == listed(in_the_source), "Run `make messages`."
    messages = list(catalogue)[1:]
    assert not [each.id for each in messages if each.fuzzy or not all(texts(each.string))]
    forms = {len(each.string) for each in messages if each.pluralizable}
    assert forms == {catalogue.num_plurals}


def fixed_parts(message):
    """Values, tags, and any mark that could end an attribute or begin a value."""
    return Counter(re.findall(r'%\(\w+\)s|%%|<[^<>]+>|[%<>"]', message))


@pytest.mark.parametrize("code", TRANSLATED)
def test_a_translation_has_the_values_and_markup_of_its_message(code):
    """A form for one count may spell that count out."""
    wrong = [
        (message.id, translation)
        for message in list(read_catalogue(code))[1:]
        for place, translation in enumerate(texts(message.string), 1 - len(texts(message.string)))
        for wanted in [fixed_parts(texts(message.id)[-1])]
        if fixed_parts(translation) not in (wanted, wanted - Counter(["%(num)s"] if place else []))
    ]
    assert not wrong


def test_a_guests_or_cashiers_template_has_no_words_outside_a_message():
    """This reads every branch, where the made-up language sees only those that are drawn."""
    environment, found = Environment(extensions=["jinja2.ext.i18n"]), {}
    for path in sorted((ROOT / "templates").rglob("*.html")):
        if not IN_ENGLISH.match(name := path.relative_to(ROOT / "templates").as_posix()):
            source = re.sub(r"{% block layout %}.*?{% endblock %}", "", path.read_text("utf-8"))
            parsed = environment.parse(source)
            markup = " ".join(each.data for each in parsed.find_all(nodes.TemplateData))
            markup = re.sub(r'(?s)<(\w+)[^>]* lang="en".*?</\1>|&\w+;', " ", markup)
            labels = re.findall(r'(?:aria-label|title|alt|placeholder)="([^"]*)"', markup)
            shown = " ".join([re.sub(r"<[^>]*>", " ", markup), *labels])
            if words := re.findall(r"[A-Za-z]{2,}", shown):
                found[name] = " ".join(words[:12])
    assert not found, "\n".join(f"{name}: {words}" for name, words in found.items())

from pathlib import Path

TEMPLATES = Path(__file__).parents[2] / "templates"
LONGEST_LINE = 120


def test_every_line_of_a_template_is_short_enough_to_read():
    templates = sorted(TEMPLATES.rglob("*.html"))
    too_long = [
        f"{template.relative_to(TEMPLATES)}:{number}"
        for template in templates
        for number, line in enumerate(template.read_text(encoding="utf-8").splitlines(), start=1)
        if len(line) > LONGEST_LINE
    ]
    assert templates
    assert too_long == []

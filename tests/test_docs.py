"""The manual names every command, option, route and setting, and its links lead somewhere."""

import re

import pytest

from app.cli import commands
from app.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = (ROOT / "docs" / "commands.md").read_text("utf-8")


@pytest.mark.parametrize("command", commands.commands.values(), ids=commands.commands)
def test_each_command_and_option_is_documented(command):
    assert f"`blankboard {command.name}" in COMMANDS
    for option in command.params:
        if option.param_type_name == "option":
            variable = f"BLANKBOARD_{option.name.upper()}"
            assert option.envvar == variable
            assert f"| `{option.opts[0]}` | `{variable}` |" in COMMANDS


def test_each_api_route_and_field_is_documented(client):
    schema = client.get("/api/openapi.json").json()
    routes = [f"`{method.upper()} {path}`" for path, methods in schema["paths"].items() for method in methods]
    models = [model for name, model in schema["components"]["schemas"].items() if name.endswith(("In", "Out"))]

    assert routes
    assert not [name for name in (*routes, *(f for m in models for f in m["properties"])) if name not in COMMANDS]


def test_each_setting_is_documented(client):
    form = client.get("/settings").text.partition('hx-post="/settings"')[2].partition("</form>")[0]
    labels = re.findall(r'<label>(?:<input [^>]*value="true"[^>]*>)?\s*([A-Z][\w -]*\w)', form)
    table = (ROOT / "docs" / "drill.md").read_text("utf-8").partition("## Settings")[2].lower()

    assert len(labels) > 5
    assert not [label for label in labels if label.lower() not in table]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)(`+).*?\1", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], anchor

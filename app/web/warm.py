"""Work done while the learner reads or thinks, so that the next key finds it ready."""

from app.decks.model import Card
from app.web.site import Site


def before_start(site: Site, card: Card) -> None:
    site.renderer.html(card, card.statement)
    _ = card.problems
    _compile(site, "attempt/page.html", "attempt/running.html", "attempt/stage.html", "attempt/parts.html")
    _compile(site, "attempt/give_up.html", "work/board.html")


def before_reveal(site: Site, card: Card) -> None:
    _compile(site, "attempt/steps.html")
    asked = (card.asked.question,) if card.asked else ()
    for text in (*(step.body for step in card.steps), card.check, card.key_move, card.slip, *asked):
        site.renderer.html(card, text)
    _compile(site, *site.templates.list_templates(filter_func=lambda name: name.startswith(("attempt/", "problems/"))))


def _compile(site: Site, *names: str) -> None:
    for name in names:
        site.templates.get_template(name)

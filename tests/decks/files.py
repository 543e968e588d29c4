"""Small cards, and ways to see how they were read."""

from pathlib import PurePosixPath

from app.decks.library import read_source
from app.decks.markdown import Setting, to_html


def card_text(derivation="It follows.", more="", front="", title="A card"):
    """Without front matter, the derivation starts on line 5."""
    head = f"---\n{front}\n---\n" if front else ""
    return f"{head}# {title}\n## Statement\nShow it.\n## Derivation\n{derivation}\n{more}"


def read(text, path="card.md"):
    return read_source(PurePosixPath(path), text if isinstance(text, bytes) else text.encode())


def shown(text):
    """The HTML, with each formula's TeX between ⟨⟩, or ⟪⟫ if displayed."""
    html = to_html(text, Setting(lambda formula: ("⟪{}⟫" if formula.display else "⟨{}⟩").format(formula.tex)))
    return html.strip().removeprefix("<p>").removesuffix("</p>")


def write(root, path, text):
    file = root / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return file

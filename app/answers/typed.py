"""Rewrites what people type or paste (Unicode, bits of TeX) in the language's plain spelling."""

import re
import unicodedata
from itertools import groupby

from app.answers.arithmetic import FUNCTIONS
from app.answers.errors import Unreadable
from app.answers.names import GREEK

_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‒", "-") | dict.fromkeys("×·⋅∙•∗✕", "*") | dict.fromkeys("÷⁄∕", "/") | {"∣": "|", "∆": "Δ"}
)
_COMMANDS = {
    **GREEK,
    **{name: name for name in FUNCTIONS},
    **{sign: sign for sign in "%{}"},
    **dict.fromkeys(["left", "right", "big", "Big", "bigl", "bigr", "Bigl", "Bigr", "displaystyle", "!"], ""),
    **dict.fromkeys([",", ";", ":", " ", "quad"], " "),
    **dict.fromkeys(["frac", "dfrac", "tfrac"], r"\frac"),
    **dict.fromkeys(["lvert", "rvert", "vert"], "|"),
    **{"cdot": "*", "times": "*", "div": "/", "approx": "≈", "varepsilon": "ε", "varphi": "φ"},
}


def plain(text: str) -> str:
    visible = "".join(character for character in text if unicodedata.category(character) != "Cf")
    text = "".join(_flatten(form, "".join(run)) for form, run in groupby(visible, _form))
    if re.search(r"(?<![\w.])0·[0-9]", text):
        raise Unreadable("A raised dot means times. Write a decimal with a full stop, as in 0.5.")
    if re.search(r"\\sqrt\s*\[", text):
        raise Unreadable("Write other roots as powers, as in 8^(1/3).")
    text = text.translate(_SIGNS).strip().rstrip(". ")
    text = re.sub(r"^(?:\$+|\\[(\[])(.*?)(?:\$+|\\[)\]])$", r"\1", text)
    text = re.sub(r"\\(?:mathrm|operatorname|text)\{(\w+)\}", r"\1", text)
    text = re.sub(r"\\([A-Za-z]+|.)", _command, text)
    text = re.sub(r"_\{(\w+)\}", r"_\1 ", text)
    return text.replace("{,}", ",").replace("**", "^").strip().lstrip("=≈~ ").rstrip(". ")


def _form(character: str) -> str:
    return unicodedata.decomposition(character).partition(" ")[0]


def _flatten(form: str, run: str) -> str:
    """NFKC alone would turn 10² into 102 and 1½ into 11/2."""
    flat = unicodedata.normalize("NFKC", run)
    match form:
        case "<super>":
            return f"^{{{flat}}}"
        case "<sub>":
            return f"_{{{flat}}}"
        case "<fraction>":
            return r"\frac{" + flat.replace("⁄", "}{") + "}"
    return flat


def _command(match: re.Match[str]) -> str:
    if match[1] not in _COMMANDS:
        raise Unreadable(f"“{match[0]}” is not known here. Type plain arithmetic, as in (1 + 2)/3^2.")
    return _COMMANDS[match[1]]

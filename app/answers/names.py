"""The ways to spell and to typeset a name: `lambda_1`, `λ1` and `lambda1` are one name."""

import re

_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi"
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
GREEK = dict(zip(f"{_SMALL} omega {_CAPITAL}".split(), "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", strict=True))

LETTER = f"[A-Za-z{''.join(GREEK.values())}]"
NAME = re.compile(rf"{LETTER}+[0-9]*(?:_(?:{LETTER}|[0-9])+)?")

_SPELT_OUT = str.maketrans({glyph: name for name, glyph in GREEK.items()})
_UNIT = re.compile("|".join([*GREEK, "[^_]"]))


def spelling(name: str) -> str:
    """A pattern for every way to type the name. Two names clash when their patterns are equal."""
    units = _UNIT.findall(name.translate(_SPELT_OUT))
    return "_?".join(f"(?:{unit}|{GREEK[unit]})" if unit in GREEK else re.escape(unit) for unit in units)


def name_tex(name: str) -> str:
    # S_xx and its kin are as often written without the underscore.
    marked = re.sub(r"(?<=^S)(?=[xy]{2}$)|(?<=[A-Za-z])(?=[0-9]+$)", "_", name.translate(_SPELT_OUT))
    base, *parts = marked.split("_")
    return _word_tex(base) + (f"_{{{' '.join(map(_word_tex, parts))}}}" if parts else "")


def _word_tex(word: str) -> str:
    if word in GREEK:
        return f"\\{word}"
    return word if re.fullmatch(r".|[0-9]+|[ijxy]{2}", word) else rf"\mathrm{{{word}}}"

import math

import pytest

from app.answers.expression import Unreadable, parse

LETTERS = {"n": 4, "s": 3, "sigma": 2, "p": 5, "d": 7, "x": 2, "z": -3, "Sxx": 10, "lambda": 6, "lambda_1": 11}

NUMBERS = {
    -0.57: ["−0.570", "–0.57", "-.57", "-0.570\u202c", "= -0.57", "≈ −0.57.", "$-0.57$", "-0,57", "-57%", "- 0.57"],
    0.384: ["0,384", "０．３８４", "38.4 %", "384e-3", r"38.4\%", "0{,}384", "0.384…", "\u00a00.384\n"],
    0.5: ["1/2", "½", "1÷2", r"\frac{1}{2}", r"\(\dfrac{1}{2}\)", "2⁻¹", "2^-1", "2**-1", "sqrt(0,25)", "+.5"],
    6: ["2×3", "2·3", "2(3)", "[1+1]{3}", r"2 \cdot 3", r"\left(2\right)\left(3\right)", "|-6|", "2|-3|", "||2|-8|"],
    2: ["max(1,2)", "MAX(1, 2, 0)", "8/2/2", "5-2-1", "1--1", "log2(4)", "log₂4", "log_{10} 100", "floor(0.6/0.3)"],
    0: ["0.1+0.2-0.3", "sin(pi)", "sign(0.1+0.2-0.3)", "(100.1-100)*10-1", "choose(3,5)", "-0.0"],
    1: ["1e13+1-1e13", "0^0", "cos(2π)", "choose(1e9,1e9)"],
    -4: ["-2^2", "-2²"],
    -8: ["(-2)^3", "(-2)^(0.3/0.1)"],
    512: ["2^3^2"],
    100: ["10²", "1E2"],
    2000: ["2e3", "2×10³", "2,000.0"],
    1234567: ["1,234,567"],
    2598960: ["choose(52,5)"],
    2 * math.e: ["2e", r"2\mathrm{e}"],
    math.sqrt(2): ["√2", "sqrt 2", "Sqrt(2)", r"\sqrt{2}", "2/√2", "2√2/2"],
    math.log(2): ["ln2", "log 2", r"\ln 2"],
    math.log(25): ["log25", "ln 5^2"],
    math.log(5) ** 2: ["ln(5)^2"],
}

FORMULAS = {
    36: ["ns^2", "n s²", "s^2n", "s**2*n"],
    10: ["2sigma^2p/n", "2σ²p/n", r"\frac{2\sigma^2 p}{n}", "S_xx", "S_{xx}", "Sₓₓ"],
    49 / 55: ["d^2/(d^2+lambda)", "d²/(d²+λ)", r"d^{2}/(d^{2}+\lambda)", "𝑑²/(𝑑²+𝜆)"],
    11: ["λ₁", "lambda1", r"\lambda_{1}"],
    16: ["xⁿ"],
    1 / 8: ["1/2n"],
    1 / 4: ["1/2sqrt(n)", "1/2√n"],
    6: ["√n s", "(1/2)ns", "1/2*ns", "½ns"],
    -1: ["sign(z)max(|z|-λ/3,0)"],
}

REFUSED = {
    "not known": ["nan", "inf", "1_0", "5!", "__import__", "d_j", "x2", "N", r"\bar x", "log_4(16)", "<b>"],
    "ambiguous": ["1,170", "12,500", "1½", r"1\frac{1}{2}"],
    "two numbers": ["1 170", "1\u202f170", r"1\,170", "1 1/2", "1.2.3"],
    "needs a sign": ["(x+1)2", "n 2", "x²3"],
    "list": ["2, 0, -0.5", "2,0,1", "1;2"],
    "below the line": ["1/2 n", "1/2(x+1)", "1/(n-1)s", "1/2ln(n)", "1/-2 n", "p/n(n-1)"],
    "inside": ["√2n", "ln 2 n", "log4(16)", "√2(1-x)"],
    "in the power": ["e^-2x", "e^2x"],
    "raised dot": ["0·384"],
    "other roots": [r"\sqrt[3]{8}"],
    "braces": [r"\frac12"],
    "one side": ["x = 3"],
    "never closed": ["(1+2", "|x"],
    "no opening": ["1+2)", "(1]"],
    "stops short": ["1+", "2^"],
    "out of place": ["*2", "()", "2//3"],
    "needs a value": ["sqrt", "log2", "sin^2 x"],
    "two values": ["max(1)", "choose(5,2,1)", "min 3"],
    "nothing": ["", "  ", "="],
    "500 characters": ["1" * 501],
    "30 deep": ["(" * 31 + "1" + ")" * 31, "(" * 249 + "1" + ")" * 249, "-" * 499 + "1", "√" * 499 + "1"],
    "too large": ["9^9^9", "1e999", "exp(1000)", "choose(1e9,5e8)", "1e308*10", "1e308+1e308", "1/9^9^9"],
    "divides by zero": ["1/0", "0^-1", "1/(0.1+0.2-0.3)"],
    "no real value": ["sqrt(-1)", "(-8)^(1/3)", "ln(0)", "choose(5,0.5)"],
}


def cases(table):
    return [pytest.param(text, result, id=ascii(text[:24])) for result, texts in table.items() for text in texts]


@pytest.mark.parametrize(("text", "value"), cases(NUMBERS) + cases(FORMULAS))
def test_it_reads_what_people_type(text, value):
    assert parse(text, LETTERS).evaluate(LETTERS) == pytest.approx(value, rel=1e-14, abs=0)


@pytest.mark.parametrize(("text", "cause"), cases(REFUSED))
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(Unreadable, match=cause):
        parse(text, LETTERS).evaluate(LETTERS)


@pytest.mark.parametrize("text", ["(" * 30 + "1" + ")" * 30, "abs(" * 30 + "1" + ")" * 30, "1" + "+0" * 249 + " "])
def test_the_limits_themselves_are_allowed(text):
    assert parse(text).evaluate({}) == 1


def test_an_unknown_name_lists_the_letters_and_is_never_a_product():
    with pytest.raises(Unreadable, match=r"“d_j” is not known here. Use only d, j\."):
        parse("d_j^2", ["d", "j"])


def test_the_longest_name_wins():
    assert parse("dfd", ["d", "f", "df"]).evaluate({"d": 2, "f": 3, "df": 10}) == 20


def test_a_name_hides_the_constant_and_the_exponent():
    values = {"e": 5, "e2": 7}
    assert [parse(text, values).evaluate(values) for text in ["2e", "2e2", "1e-3"]] == [10, 14, 0.001]
    with pytest.raises(Unreadable, match="power of ten"):
        parse("2e-3", values)


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("d^2/(d^2+λ)", r"\frac{d^{2}}{d^{2} + \lambda}"),
        ("1/2n", r"\frac{1}{2 n}"),
        ("(-2)^2", r"\left(-2\right)^{2}"),
        ("x^(n+1)", "x^{n + 1}"),
        ("1-(x-1)", r"1 - \left(x - 1\right)"),
        ("2*-3", r"2 \times \left(-3\right)"),
        ("2e3^2", r"\left(2 \times 10^{3}\right)^{2}"),
        ("log(x)", r"\ln\left(x\right)"),
        ("Sxx lambda1", r"S_{xx} \lambda_{1}"),
        (".5%", r"0.5\%"),
    ],
)
def test_the_tex_shows_the_reading(text, tex):
    assert parse(text, LETTERS).tex() == tex

"""The one expression language of authors and learners.

Implied multiplication binds more tightly than division, so 1/2n is 1/(2n). Where people disagree about a spelling,
as with 1/2(a + b) or √2n, it is refused: a refusal costs the learner nothing, and a misreading marks the card.
"""

from collections.abc import Collection
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer_NonRecursive, Tree, UnexpectedToken, v_args
from lark.exceptions import VisitError

from app.answers.ambiguity import refuse_ambiguity
from app.answers.arithmetic import FUNCTIONS
from app.answers.errors import Unreadable
from app.answers.tokens import tokens
from app.answers.tree import Expression
from app.answers.typed import plain

__all__ = ["MAX_LENGTH", "Expression", "Unreadable", "parse"]

MAX_LENGTH = 500

_GRAMMAR = r"""
?sum: term (SIGN term)*
?term: quotient (_TIMES quotient)*
?quotient: signed | quotient _OVER signed -> over
?signed: implied | SIGN signed -> sign
?implied: factor+
?factor: power | FUNCTION bare -> bare_call
?bare: simple | simple _POWER exponent -> power | FUNCTION bare -> bare_call
?power: atom | atom _POWER exponent | atom _PERCENT -> percent
?exponent: factor | SIGN exponent -> sign
?atom: simple | group
?simple: NUMBER -> number | NAME -> name | CONSTANT -> constant
    | FUNCTION _OPEN sum (_COMMA sum)* _CLOSE -> call
    | _BAR_OPEN sum _BAR_CLOSE -> bars
    | _FRAC group group -> frac
group: _OPEN sum _CLOSE
%declare NUMBER NAME CONSTANT FUNCTION SIGN _TIMES _OVER _POWER _PERCENT _COMMA _FRAC
%declare _OPEN _CLOSE _BAR_OPEN _BAR_CLOSE
"""


def parse(text: str, names: Collection[str] = ()) -> Expression:
    """Reads an expression that may use these names. Raises Unreadable."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"This is longer than {MAX_LENGTH} characters. Shorten it.")
    text = plain(text)
    found = tokens(text, names)
    if not found:
        raise Unreadable("There is nothing to read. Type a value.")
    parser = _parser().parse_interactive()
    try:
        for token in found:
            parser.feed_token(token)
        tree: Tree[Token] = parser.feed_token(Token("$END", ""))
    except UnexpectedToken as error:
        raise Unreadable(_what_is_missing(error.token, found)) from None
    for node in tree.iter_subtrees():
        refuse_ambiguity(node, text)
    try:
        return _Builder().transform(tree)
    except VisitError as error:
        raise error.orig_exc from None


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr", lexer="basic", propagate_positions=True)


def _what_is_missing(token: Token, found: list[Token]) -> str:
    before = [other for other in found if token.type == "$END" or (other.start_pos or 0) < (token.start_pos or 0)]
    if before and before[-1].type == "FUNCTION":
        return f"{before[-1]} needs a value. Put one in brackets straight after it."
    if token.type == "$END":
        return f"This stops short after “{before[-1]}”. Finish it."
    if before and before[-1].type == "_FRAC":
        return r"\frac needs braces, as in \frac{1}{2}."
    return f"“{token}” is out of place. Check for a missing value or an extra sign before it."


@v_args(inline=True)
class _Builder(Transformer_NonRecursive[Token, Expression]):
    """One method for each rule of the grammar."""

    def number(self, token: Token) -> Expression:
        return Expression("number", text=token.value)

    def name(self, token: Token) -> Expression:
        return Expression("name", text=token.value)

    def constant(self, token: Token) -> Expression:
        return Expression("constant", text=token.value)

    def group(self, inside: Expression) -> Expression:
        return Expression("group", (inside,))

    def sign(self, sign: Token, value: Expression) -> Expression:
        return Expression("negative", (value,)) if sign == "-" else value

    def sum(self, first: Expression, *rest: Any) -> Expression:
        return Expression("sum", (first, *map(self.sign, rest[::2], rest[1::2])))

    def term(self, *factors: Expression) -> Expression:
        return Expression("times", factors)

    def implied(self, *factors: Expression) -> Expression:
        return Expression("implied", factors)

    def over(self, top: Expression, bottom: Expression) -> Expression:
        return Expression("over", (top, bottom))

    def power(self, base: Expression, exponent: Expression) -> Expression:
        return Expression("power", (base, exponent))

    def percent(self, value: Expression) -> Expression:
        return Expression("percent", (value,))

    def bars(self, inside: Expression) -> Expression:
        return Expression("call", (inside,), "abs")

    def call(self, name: Token, *arguments: Expression) -> Expression:
        if len(arguments) not in FUNCTIONS[name].arguments:
            raise Unreadable(f"Give {name} two values with a comma between, as in {name}(5, 2).")
        return Expression("call", arguments, name.value)

    frac = over
    bare_call = call

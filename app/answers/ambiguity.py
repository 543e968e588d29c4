"""Refuses the implied multiplications that a reasonable person could mean in two ways."""

import re
from itertools import pairwise

from lark import Token, Tree

from app.answers.errors import Unreadable

Node = Tree[Token]


def refuse_ambiguity(node: Node, text: str) -> None:
    """Checks one node of the parse tree of `text`. Raises Unreadable."""
    if node.data == "implied":
        for left, right in pairwise(_branches(node)):
            _check_neighbours(left, right, text)
    elif node.data == "over":
        bottom = _branches(node)[1]
        while bottom.data == "sign":
            bottom = _branches(bottom)[0]
        # Only a plain run such as 2n, ns^2 or 2sqrt(n) is surely all below the line.
        for left, right in pairwise(_branches(bottom) if bottom.data == "implied" else []):
            if _gap(left, right) or not _is_letter_or_root(right) or _base(left).data in ("group", "call"):
                raise Unreadable(
                    f"It is unclear how much of “{_quote(bottom, bottom, text)}” is below the line. Add brackets or *."
                )


def _check_neighbours(left: Node, right: Node, text: str) -> None:
    both = _quote(left, right, text)
    if _base(right).data == "number":
        if left.data == "number":
            raise Unreadable(f"“{both}” is two numbers. Join them, or put a sign such as + or * between them.")
        raise Unreadable(f"“{both}” needs a sign before the last number. Add *, or ^ for a power.")
    if left.data == "number" and re.fullmatch(r"[0-9]+\s*\\frac\{[0-9]+\}\{[0-9]+\}", both):
        raise Unreadable("A whole number before a fraction is ambiguous. Put + or * between them.")
    if _base(right).data in ("call", "bare_call"):
        return
    tail = left
    while tail.data in ("power", "sign"):
        tail = _branches(tail)[-1]
    runs_on = not _gap(left, right) or _base(right).data == "group"
    if tail.data == "bare_call" and (runs_on or _gap(tail.children[0], _branches(tail)[0])):
        raise Unreadable(f"It is unclear how much of “{both}” is inside {tail.children[0]}. Add brackets.")
    if left.data == "power" and _base(left) == Tree("constant", ["e"]) and tail.data != "group" and runs_on:
        raise Unreadable(f"It is unclear how much of “{both}” is in the power. Add brackets.")


def _branches(node: Node) -> list[Node]:
    return [child for child in node.children if isinstance(child, Tree)]


def _base(node: Node) -> Node:
    return _branches(node)[0] if node.data in ("power", "percent") else node


def _is_letter_or_root(node: Node) -> bool:
    return _base(node).data in ("name", "constant") or node.children[0] == "sqrt"


def _gap(left: Node | Token, right: Node) -> bool:
    return (left.end_pos if isinstance(left, Token) else left.meta.end_pos) != right.meta.start_pos


def _quote(first: Node, last: Node, text: str) -> str:
    return text[first.meta.start_pos : last.meta.end_pos]

"""Markdown files → cards → typeset HTML."""

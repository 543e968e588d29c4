"""Expressions, fresh numbers and marking. Pure: no I/O, no clock, and seeds are arguments."""

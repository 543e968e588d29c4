"""What can go wrong with an expression or a recipe."""


class Unreadable(ValueError):
    """An expression has no certain value. The message names the cause and the fix."""


class NotReal(Unreadable):
    """A function or a power was taken outside its domain."""


class RecipeError(ValueError):
    """A fault in a problem block. `line` counts from 0 within the block."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line

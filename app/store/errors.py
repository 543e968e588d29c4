"""Why a data directory or an archive cannot be used."""


class DataError(Exception):
    """Its text is a whole message for the person running Blankboard, with the remedy."""

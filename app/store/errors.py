"""Why a data directory or an archive cannot be used."""


class DataError(Exception):
    """Its text is a whole message for the person running Blankboard, with the remedy."""


class Unusable(DataError):
    """A database is damaged, missing or too new. Whoever knows where it came from adds the way back."""


class NoRoom(DataError):
    pass

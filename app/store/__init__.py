"""Tables and queries. Callers get plain records; rows never leave this package."""

"""Pages, the JSON API and the guards. No rules here."""

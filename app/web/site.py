"""What one running server shares between requests."""

from app.decks.catalog import Catalog
from app.decks.library import Library
from app.decks.render import Renderer
from app.paths import BUILT_IN_CARDS
from app.practice.desk import Desk
from app.practice.histories import Histories
from app.settings import Clock, Settings
from app.store.database import Database
from app.web.templating import make_templates


class Site:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self.settings = settings
        self.clock = clock
        self.db = Database(settings.database)
        self.library = Library([BUILT_IN_CARDS, settings.own_cards])
        self.templates = make_templates(settings.prefix, lambda: self.renderer)
        self.renderer = Renderer(self.library.catalog(), settings.prefix)
        self._histories = Histories(self.db)

    def desk(self, learner: int) -> Desk:
        return Desk(self.db, self._catalog, self._histories, learner, self.clock())

    def _catalog(self) -> Catalog:
        catalog = self.library.catalog()
        if catalog is not self.renderer.catalog:
            self.renderer = Renderer(catalog, self.settings.prefix)
        return catalog

"""A live session that knows the people of the library."""

from phototagger.faces.engines import load_engine
from phototagger.library.engines import EngineChoice
from phototagger.library.library import Library
from phototagger.library.live import Gallery, LiveSession

_MOST_NAMED, _MOST_OTHERS = 2000, 300  # more would slow the start and every frame


def start_live(library: Library, choice: EngineChoice) -> LiveSession:
    named = library.descriptors.spread_samples(choice.name, _MOST_NAMED, named=True)
    others = library.descriptors.spread_samples(choice.name, _MOST_OTHERS, named=False)
    gallery = Gallery(choice.name, [s for s, _ in named], [name or "" for _, name in named], [s for s, _ in others])
    return LiveSession(load_engine(choice.name, choice.models), gallery)

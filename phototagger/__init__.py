"""Photo Tagger: name the people in your photos, on your own machine."""

__version__ = "0.1.0"

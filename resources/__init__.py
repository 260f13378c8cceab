"""Icons and desktop files, installed as `phototagger_resources`."""

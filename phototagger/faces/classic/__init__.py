"""The engine that needs no download: cascades, and the features of Ortiz and Becker."""

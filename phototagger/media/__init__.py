"""A file in, upright sRGB pixels out."""

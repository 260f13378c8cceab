"""Pixels in, boxes and descriptors out."""

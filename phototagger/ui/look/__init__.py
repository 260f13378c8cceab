"""Colours, icons, painting and the small controls that every view shares."""

"""The views that the sidebar leads to."""

"""One photo or video, large, with its faces."""

"""Windows and pop-ups that ask or tell one thing."""

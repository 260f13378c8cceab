"""The threads and state between the widgets and the library."""

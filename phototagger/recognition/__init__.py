"""Arrays in, arrays out: no file, database or Qt."""

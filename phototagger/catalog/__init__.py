"""The SQLite catalogue. All SQL is here."""

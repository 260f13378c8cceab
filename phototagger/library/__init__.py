"""What a user does: index, tag, review, search, export."""

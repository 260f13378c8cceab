"""XMP and Picasa in, XMP out."""

"""Finding, changing and removing the add-on's data in a file."""

"""What the assistant keeps on disk, in SQLite."""

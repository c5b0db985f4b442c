"""Everything outside the program: files, plants, models, servers and storage."""

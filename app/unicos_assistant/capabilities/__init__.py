"""What the assistant can do. Each capability has a folder here, and a line in `registry.py`."""

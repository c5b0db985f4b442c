"""The code that differs between X11, Wayland and Windows."""

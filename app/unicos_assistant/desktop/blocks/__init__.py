"""The card that shows an answer in the panel, and a widget for each kind of block."""

"""Draws random widgets and panels, to train and to measure the widget reader."""

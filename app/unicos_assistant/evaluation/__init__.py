"""Scores the assistant on questions whose answers are known.

There are two kinds of question set. The demo's cases (`cases.py`) cover every capability on the simulated
plant. A suite (`suites.py`) is any plant file with its own questions.
"""

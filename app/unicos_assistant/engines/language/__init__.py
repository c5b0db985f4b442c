"""Understands typed questions and checks a model's text, in English and French, with no language model."""

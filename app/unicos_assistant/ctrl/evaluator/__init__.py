"""A small evaluator. It can reach only the built-ins that it is given."""

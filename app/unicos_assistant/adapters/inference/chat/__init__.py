"""A language model in a child process, so that its crash or hang costs one answer and no more."""

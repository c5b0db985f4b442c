"""Each worker turns a request into calls on the services. None needs a language model."""

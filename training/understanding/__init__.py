"""Fine-tunes the question parser on the templates in `examples/`."""

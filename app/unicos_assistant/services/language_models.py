"""Prepares the language models that the settings name."""

from pathlib import Path

from unicos_assistant.adapters.config.credentials import model_token
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.inference.chat.calls import ModelSource
from unicos_assistant.adapters.inference.chat.process import ModelProcess
from unicos_assistant.services.models import Models


class LanguageModels:
    """Holds the chat model and the vision model, either of which may be None.

    If one model serves for both, it runs in one process.
    """

    def __init__(self, settings: Settings, models: Models) -> None:
        chat = _source(settings, models, settings.model.chat, needs_vision=False)
        vision = _source(settings, models, settings.model.vision, needs_vision=True)
        if chat and vision and chat.weights and chat.weights == vision.weights:
            chat = vision
        self._processes = {each: ModelProcess(each) for each in (chat, vision) if each}
        self.chat = self._processes[chat] if chat else None
        self.vision = self._processes[vision] if vision else None

    def close(self) -> None:
        for process in self._processes.values():
            process.close()


def _source(
    settings: Settings, models: Models, choice: str, *, needs_vision: bool
) -> ModelSource | None:
    """Says where a model is. A server comes before a factory, and a factory before a file."""
    options = settings.model
    if choice != "none" and options.url and not (needs_vision and choice == "auto"):
        return ModelSource(
            url=options.url,
            name=choice,
            token=model_token(options),
            certificate=str(settings.certificate or ""),
            context=options.context,
        )
    if choice != "none" and options.factory and not needs_vision:
        return ModelSource(factory=options.factory, context=options.context)
    if not (found := models.gguf(choice, needs_vision=needs_vision)):
        return None
    return ModelSource(
        str(found.weights),
        str(found.projector or ""),
        context=options.context,
        threads=settings.threads,
    )


def name_of(source: ModelSource) -> str:
    """Returns what to call a model in a message."""
    if source.name == "auto":
        return "The server's model"
    return source.factory or source.name or Path(source.weights).stem

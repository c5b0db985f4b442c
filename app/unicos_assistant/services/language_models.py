"""The language models that the settings name."""

from pathlib import Path

from unicos_assistant.adapters.config.credentials import model_token
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.inference.chat.calls import ModelSource
from unicos_assistant.adapters.inference.chat.process import ModelProcess
from unicos_assistant.services.models import Models


class LanguageModels:
    """One model that both talks and sees runs once."""

    def __init__(self, settings: Settings, models: Models) -> None:
        talking = _source(settings, models, settings.model.chat, sees=False)
        seeing = _source(settings, models, settings.model.vision, sees=True)
        if talking and seeing and talking.weights and talking.weights == seeing.weights:
            talking = seeing
        self._processes = {each: ModelProcess(each) for each in (talking, seeing) if each}
        self.chat = self._processes[talking] if talking else None
        self.vision = self._processes[seeing] if seeing else None

    def close(self) -> None:
        for process in self._processes.values():
            process.close()


def _source(settings: Settings, models: Models, choice: str, *, sees: bool) -> ModelSource | None:
    chosen = settings.model
    if choice != "none" and chosen.url and not (sees and choice == "auto"):
        return ModelSource(
            url=chosen.url,
            name=choice,
            token=model_token(chosen),
            certificate=str(settings.certificate or ""),
            context=chosen.context,
        )
    if choice != "none" and chosen.factory and not sees:
        return ModelSource(factory=chosen.factory, context=chosen.context)
    if not (found := models.gguf(choice, sees=sees)):
        return None
    return ModelSource(
        str(found.weights),
        str(found.projector or ""),
        context=chosen.context,
        threads=settings.threads,
    )


def name_of(source: ModelSource) -> str:
    if source.name == "auto":
        return "The server's model"
    return source.factory or source.name or Path(source.weights).stem

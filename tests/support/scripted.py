"""Models that a test has the model's process load."""

import json
import os
import signal
import time
from pathlib import Path
from types import SimpleNamespace


class Scripted:
    def stream(self, messages):
        script = json.loads(os.environ["MODEL_SCRIPT"])
        with (Path(os.environ["UNICOS_ASSISTANT_HOME"]) / "prompts").open("a") as prompts:
            prompts.write(json.dumps(messages) + "\n")
        purpose = "choose" if "Tools:" in messages[-1]["content"] else "say"
        if "Fill in a JSON form" in messages[0]["content"]:
            purpose = "read"
        for word in script[purpose].split(" "):
            if word == "<die>":
                os._exit(1)
            if word == "<illegal>":
                os.kill(os.getpid(), signal.SIGILL)
            while word == "<loop>":
                yield SimpleNamespace(text="again ")
            if word == "<hang>":
                time.sleep(600)
            yield SimpleNamespace(text=f"{word} ")


def community_model():
    from langchain_community.chat_models import ChatLlamaCpp  # noqa: PLC0415

    return ChatLlamaCpp(
        model_path=os.environ["COMMUNITY_GGUF"], n_ctx=4096, max_tokens=30, verbose=False
    )


def community_store(path):
    import faiss  # noqa: PLC0415
    from langchain_community.docstore import InMemoryDocstore  # noqa: PLC0415
    from langchain_community.vectorstores import FAISS  # noqa: PLC0415

    from unicos_assistant import api  # noqa: PLC0415

    return api.LangChainStore(
        path, lambda known: FAISS(known, faiss.IndexFlatL2(384), InMemoryDocstore(), {})
    )

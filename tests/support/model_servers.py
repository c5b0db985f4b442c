"""Stand-ins for Ollama and vLLM, which answer as their sources say that they do."""

import json


def stream(*events):
    lines = (each if isinstance(each, str) else json.dumps(each) for each in events)
    body = "".join(f"data: {each}\n\n" for each in lines).encode()
    return 200, body, {"Content-Type": "text/event-stream"}


def chunk(finish_reason=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}


class ModelServer:
    """Its model says `text`, a word a token, after `thoughts` tokens of thinking if that is on."""

    def __init__(self, text="Yes.", models=("qwen3:4b",), thoughts=200, **behaviour):
        self.text, self.models, self.thoughts = text, models, thoughts
        self.always_thinks = behaviour.pop("always_thinks", False)
        self.fails = behaviour.pop("fails", False)
        self.obeys_schema = behaviour.pop("obeys_schema", True)

    def __call__(self, request):
        if request.path == "/v1/models":
            data = [{"id": each, "object": "model"} for each in self.models]
            return 200, {"object": "list", "data": data or None}
        return self.refusal(request.json) or self.reply(request.json)

    def reply(self, body):
        text = self.text
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema", {})
        if "enum" in schema and self.obeys_schema:
            text = json.dumps(schema["enum"][0])
        deltas = [{"content": f"{word} "} for word in text.split()]
        if self.always_thinks or self.is_thinking_on(body):
            deltas = [*self.thinking(), *deltas]
        chunks = [chunk(**each) for each in deltas[: body["max_tokens"]]]
        if self.fails:
            return stream(*chunks, *self.failure())
        return stream(*chunks, chunk("length" if len(chunks) < len(deltas) else "stop"), "[DONE]")


class Ollama(ModelServer):
    """After openai/openai.go, middleware/openai.go and server/routes.go at commit fb3076099."""

    def refusal(self, body):
        if body["model"] in self.models:
            return None
        message = f"model '{body['model']}' not found"
        return 404, {"error": {"message": message, "type": "not_found_error", "code": None}}

    def is_thinking_on(self, body):
        return body.get("reasoning_effort") != "none"

    def thinking(self):
        return [{"content": "", "reasoning": "hm "}] * self.thoughts

    def failure(self):
        return [chunk(content="")]


class Vllm(ModelServer):
    """With no reasoning parser, and in a version or with a model that refuses the effort "none"."""

    def refusal(self, body):
        if body.get("reasoning_effort") == "none":
            message = "Harmony does not support reasoning_effort='none'"
            return 400, {"error": {"message": message, "type": "BadRequestError", "code": 400}}
        if body["model"] in self.models:
            return None
        message = f"The model `{body['model']}` does not exist."
        return 404, {"object": "error", "message": message, "type": "NotFoundError", "code": 404}

    def is_thinking_on(self, body):
        return body.get("chat_template_kwargs", {}).get("enable_thinking", True)

    def thinking(self):
        return [{"content": each} for each in ("<think>", *["hm "] * self.thoughts, "</think>")]

    def failure(self):
        return [{"error": {"message": "EngineCore died", "code": 500}}, "[DONE]"]

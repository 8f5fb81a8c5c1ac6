"""How each kind of model server is asked for JSON, and where its answer stands."""

from collections.abc import Callable
from typing import Any, NamedTuple

from graphcore.inference import InferenceSettings
from graphcore.prompts import flattened

Json = dict[str, Any]

_CUT_SHORT = "the answer was cut short; raise REPOMESH_INFERENCE_MAX_TOKENS"
_REFUSED = "the model refused to answer"


class ModelError(Exception):
    """The run fails, and the message is its cause."""


class Question(NamedTuple):
    instructions: str
    document: str
    schema: Json


class Protocol(NamedTuple):
    default_url: str
    path: str
    headers: Callable[[str], dict[str, str]]
    body: Callable[[InferenceSettings, Question], Json]
    answer: Callable[[Json], object]


def _openai_body(settings: InferenceSettings, question: Question) -> Json:
    return {
        "model": settings.model,
        "max_completion_tokens": settings.max_tokens,
        "messages": [
            {"role": "system", "content": question.instructions},
            {"role": "user", "content": question.document},
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "dependencies", "strict": True, "schema": question.schema},
        },
    }


def _openai_answer(reply: Json) -> object:
    choice = reply["choices"][0]
    if choice["message"].get("refusal") or choice.get("finish_reason") == "content_filter":
        raise ModelError(_REFUSED)
    if choice.get("finish_reason") == "length":
        raise ModelError(_CUT_SHORT)
    return choice["message"]["content"]


def _anthropic_body(settings: InferenceSettings, question: Question) -> Json:
    return {
        "model": settings.model,
        "max_tokens": settings.max_tokens,
        "system": question.instructions,
        "messages": [{"role": "user", "content": question.document}],
        "output_config": {"format": {"type": "json_schema", "schema": question.schema}},
    }


def _anthropic_answer(reply: Json) -> object:
    # After any other stop, the text may be JSON that is not the whole answer.
    if (stop := reply["stop_reason"]) != "end_turn":
        causes = {"refusal": _REFUSED, "max_tokens": _CUT_SHORT}
        raise ModelError(causes.get(stop, f"the model stopped early: {flattened(str(stop), 80)}"))
    # Blocks of thinking may come first.
    return "".join(block["text"] for block in reply["content"] if block["type"] == "text")


PROTOCOLS = {
    "openai": Protocol(
        "https://api.openai.com/v1",
        "/chat/completions",
        lambda key: {"Authorization": f"Bearer {key}"} if key else {},
        _openai_body,
        _openai_answer,
    ),
    "anthropic": Protocol(
        "https://api.anthropic.com",
        "/v1/messages",
        lambda key: {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {}),
        _anthropic_body,
        _anthropic_answer,
    ),
}

"""A local server that speaks each model protocol, and replies as it is scripted to."""

import asyncio
import json

import pytest
from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse

from tests.support.api import listening, open_api

KEY = "sk-test-0123456789"


class ModelServer:
    """A reply is a list of claims, the answer's text, a whole response, or an event to wait for."""

    def __init__(self):
        self.replies = []
        self.requests = []
        self.cut_short = False
        self.app = FastAPI()
        self.app.post("/v1/chat/completions")(self._openai)
        self.app.post("/v1/messages")(self._anthropic)

    async def _next(self, instructions, messages):
        assert [message["role"] for message in messages] == ["user"]
        self.requests.append((instructions, json.loads(messages[0]["content"])))
        reply = self.replies.pop(0)
        if isinstance(reply, asyncio.Event):
            await reply.wait()
            reply = []
        return json.dumps({"edges": reply}) if isinstance(reply, list) else reply

    async def _openai(self, request: Request):
        body = await request.json()
        assert request.headers["authorization"] == f"Bearer {KEY}"
        assert body["response_format"]["json_schema"]["strict"]
        system, *messages = body["messages"]
        if isinstance(reply := await self._next(system["content"], messages), Response):
            return reply
        message = {"role": "assistant", "content": reply, "refusal": None}
        finish = "length" if self.cut_short else "stop"
        return JSONResponse({"choices": [{"message": message, "finish_reason": finish}]})

    async def _anthropic(self, request: Request):
        body = await request.json()
        assert (request.headers["x-api-key"], request.headers["anthropic-version"]) == (
            KEY,
            "2023-06-01",
        )
        assert body["max_tokens"] and body["output_config"]["format"]["type"] == "json_schema"
        if isinstance(reply := await self._next(body["system"], body["messages"]), Response):
            return reply
        content = [{"type": "thinking", "thinking": "..."}, {"type": "text", "text": reply}]
        stop = "max_tokens" if self.cut_short else "end_turn"
        return JSONResponse({"content": content, "stop_reason": stop})


@pytest.fixture
def protocol():
    return "openai"


@pytest.fixture
async def model(protocol, monkeypatch):
    server = ModelServer()
    async with listening(server.app) as url:
        settings = {"MODEL": "small", "PROTOCOL": protocol, "URL": f"{url}/v1", "API_KEY": KEY}
        for name, value in settings.items():
            monkeypatch.setenv(f"REPOMESH_INFERENCE_{name}", value)
        yield server


@pytest.fixture
async def api(model, mesh):
    async with open_api(mesh) as api:
        yield api

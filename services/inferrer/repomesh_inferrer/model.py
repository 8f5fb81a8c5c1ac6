"""Call the model server, with time-outs and back-off."""

import asyncio
from contextlib import suppress

import httpx
import pydantic_core
import tenacity

from graphcore.inference import LEASE_SECONDS, InferenceSettings
from graphcore.prompts import flattened
from repomesh_inferrer.protocols import PROTOCOLS, Json, ModelError, Question

ATTEMPTS = 4
MAX_WAIT_SECONDS = 60
MAX_REPLY_BYTES = 2**20

_BACK_OFF = tenacity.wait_exponential(0.5) + tenacity.wait_random(0, 0.25)


class _PassingError(ModelError):
    """Another attempt may succeed."""

    def __init__(self, message: str, retry_after: str = "") -> None:
        super().__init__(message)
        self.wait: float | None = None
        with suppress(ValueError):
            self.wait = max(0.0, min(MAX_WAIT_SECONDS, float(retry_after)))


async def ask_model(settings: InferenceSettings, question: Question) -> str:
    protocol = PROTOCOLS[settings.protocol]
    key = settings.api_key.get_secret_value().strip() if settings.api_key else ""
    if not (key.isascii() and key.isprintable()):
        raise ModelError("REPOMESH_INFERENCE_API_KEY holds characters that no key has")
    url = httpx.URL(str(settings.url or protocol.default_url))
    url = url.copy_with(path=(url.path.rstrip("/") + protocol.path).replace("/v1/v1/", "/v1/"))
    retrying = tenacity.AsyncRetrying(
        retry=tenacity.retry_if_exception_type(_PassingError),
        stop=tenacity.stop_after_attempt(ATTEMPTS)
        | tenacity.stop_before_delay(LEASE_SECONDS - settings.timeout),
        wait=_wait,
        reraise=True,
    )
    # Redirects are not followed, so the key goes to the configured host alone.
    async with httpx.AsyncClient(headers=protocol.headers(key), timeout=None) as http:
        body = protocol.body(settings, question)
        content: bytes = await retrying(_attempt, http, url, body, settings.timeout, key)
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        if isinstance(answer := protocol.answer(pydantic_core.from_json(content)), str):
            return answer
    raise ModelError(f"the reply does not follow the {settings.protocol} protocol")


def _wait(state: tenacity.RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    asked = error.wait if isinstance(error, _PassingError) else None
    return _BACK_OFF(state) if asked is None else asked


async def _attempt(
    http: httpx.AsyncClient, url: httpx.URL, body: Json, seconds: float, key: str
) -> bytes:
    content = b""
    try:
        async with asyncio.timeout(seconds), http.stream("POST", url, json=body) as response:
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > MAX_REPLY_BYTES:
                    raise ModelError(f"the reply is larger than {MAX_REPLY_BYTES:,} bytes")
    except TimeoutError:
        raise _PassingError(f"the model server did not answer in {seconds:g} s") from None
    except httpx.HTTPError as error:
        raise _PassingError(f"the model server is unreachable ({type(error).__name__})") from None
    if response.is_success:
        return content
    status = response.status_code
    message = f"the model server answered {status}{_complaint(status, content, key)}"
    if status in (408, 409, 429) or status >= 500:
        raise _PassingError(message, response.headers.get("retry-after", ""))
    raise ModelError(message)


def _complaint(status: int, content: bytes, key: str) -> str:
    # These quote part of the key.
    if status in (401, 403):
        return ": check REPOMESH_INFERENCE_API_KEY"
    try:
        text = str(pydantic_core.from_json(content)["error"]["message"])
    except (ValueError, LookupError, TypeError):
        return ""
    return ": " + flattened(text.replace(key, "[key]") if key else text, 300)

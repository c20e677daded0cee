"""Plays any game through any OpenAI-compatible endpoint.

export OPENAI_BASE_URL=http://127.0.0.1:8000/v1    # and OPENAI_API_KEY, if it needs one
pencilpit arena llm_bot.py:model=NAME house-random --game tic-tac-toe --move-ms 60000
"""

import asyncio
import os
from typing import Any

import aiohttp

from pencilpit_client import BotError, Match

BUSY = (429, 500, 502, 503, 504)


async def play(
    match: Match, model: str, retries: int = 2, temperature: float = 0.7, max_tokens: int = 1024
) -> Any:
    match.retries = retries  # The prompt of a further try says why the earlier ones were refused.
    messages = [{"role": "user", "content": match.prompt()}]
    reply = await complete(
        {"model": model, "messages": messages, "temperature": temperature, "max_tokens": max_tokens}
    )
    match.note = reply
    return match.parse(reply)


async def complete(request: dict[str, Any]) -> str:
    if not (base := os.environ.get("OPENAI_BASE_URL", "").rstrip("/")):
        raise BotError("Set OPENAI_BASE_URL to the endpoint, such as http://127.0.0.1:8000/v1")
    key = os.environ.get("OPENAI_API_KEY")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    try:
        async with aiohttp.ClientSession(headers=headers, trust_env=True) as session:
            for pause in (1, 2, 4, 8, None):
                async with session.post(f"{base}/chat/completions", json=request) as response:
                    if response.ok:
                        answer = await response.json(content_type=None)
                        return str(answer["choices"][0]["message"]["content"] or "")
                    problem = f"{base} answered {response.status}: {(await response.text())[:300]}"
                if response.status not in BUSY or pause is None:
                    break
                await asyncio.sleep(pause)
    except aiohttp.ClientError as error:
        problem = f"Cannot reach {base}: {error}"
    except (ValueError, LookupError, TypeError):
        problem = f"{base} did not answer with a chat completion"
    raise BotError(problem)

"""Asks a language model one question, through any service that speaks OpenAI's protocol."""

import os
from importlib.util import find_spec
from typing import TypeVar

import msgspec

from .errors import InputError, JudgeError, missing_extra

Reply = TypeVar("Reply")

_KEY_VARIABLE = "OPENAI_API_KEY"
_URL_VARIABLE = "OPENAI_BASE_URL"


class ModelClient:
    """Making one refuses a missing library or key, before any long work."""

    def __init__(self, model: str) -> None:
        if find_spec("openai") is None:
            raise InputError(missing_extra("--model needs the package openai", "audit"))
        if not (os.environ.get(_KEY_VARIABLE) or os.environ.get(_URL_VARIABLE)):
            raise InputError(
                f"--model needs {_KEY_VARIABLE}, or {_URL_VARIABLE} for another service"
            )
        self.model = model

    def ask(self, instructions: str, material: str, kind: type[Reply]) -> Reply:
        """The reply must hold one JSON object with the fields of `kind`."""
        import openai

        try:
            with openai.OpenAI(api_key=os.environ.get(_KEY_VARIABLE) or "none") as client:
                choices = client.chat.completions.create(
                    model=self.model,
                    messages=[
                        {"role": "system", "content": instructions},
                        {"role": "user", "content": material},
                    ],
                ).choices
            text = choices[0].message.content or "" if choices else ""
            return msgspec.json.decode(text[text.find("{") : text.rfind("}") + 1], type=kind)
        except openai.OpenAIError as error:
            raise JudgeError(f"{self.model} could not be asked: {error}") from None
        except msgspec.DecodeError as error:
            raise JudgeError(
                f"the reply of {self.model} is not as it was asked for: {error}"
            ) from None

"""Describes the messages to OpenAPI. They are msgspec's classes, which FastAPI cannot read."""

from typing import Any

import msgspec
from fastapi import FastAPI

from .gate import JSON, OPEN_PATHS
from .messages import Failure

_REFERENCE = "#/components/schemas/{name}"
_UPLOAD = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class Schema:
    def __init__(self) -> None:
        self._types: list[type] = []

    def route(self, gives: type | None, takes: type | None = None, status: int = 200) -> Any:
        """The keywords for FastAPI's decorators. `takes=bytes` is an upload."""
        responses: dict[int | str, Any] = {
            code: {"description": "An error, and no score.", "content": self._content(Failure)}
            for code in ("4XX", "5XX")
        }
        if gives:
            responses[status] = {"content": self._content(gives)}
        extra = {}
        if takes:
            content = _UPLOAD if takes is bytes else self._content(takes)
            extra["requestBody"] = {"required": True, "content": content}
        return {"status_code": status, "responses": responses, "openapi_extra": extra}

    def install(self, app: FastAPI) -> None:
        """The document is made on its first request."""
        from_routes = app.openapi

        def document() -> dict[str, Any]:
            if app.openapi_schema:
                return app.openapi_schema
            made = from_routes()
            _, schemas = msgspec.json.schema_components(self._types, ref_template=_REFERENCE)
            bearer = {"token": {"type": "http", "scheme": "bearer"}}
            made["components"] = {"schemas": schemas, "securitySchemes": bearer}
            made["security"] = [{"token": []}]
            for path in made["paths"].keys() & OPEN_PATHS:
                made["paths"][path]["get"]["security"] = []
            return made

        app.openapi = document  # type: ignore[method-assign]

    def _content(self, message: type) -> dict[str, Any]:
        self._types.append(message)
        return {JSON: {"schema": {"$ref": _REFERENCE.format(name=message.__name__)}}}

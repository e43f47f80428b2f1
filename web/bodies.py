"""Reading a request's JSON, refusing what could not be stored or sent on as it is."""

import json
from typing import Any

from flask import request

from web import limits
from web.refusal import Refusal

TOO_DEEP = f"The JSON is nested more than {limits.JSON_DEPTH} deep."
BAD_NUMBER = "The JSON holds a number that is too large, or is not a number."


def json_body() -> dict[str, Any]:
    """The body, which must be a JSON object, whatever its Content-Type says."""
    try:
        body = json.loads(request.get_data())
    except json.JSONDecodeError as error:
        raise Refusal(400, f"The body is not JSON: {error}.") from error
    except UnicodeDecodeError as error:
        raise Refusal(400, "The body is not JSON: it is not UTF-8 text.") from error
    except ValueError as error:
        raise Refusal(400, BAD_NUMBER) from error
    except RecursionError as error:
        raise Refusal(400, TOO_DEEP) from error
    if not isinstance(body, dict):
        raise Refusal(400, "The body must be a JSON object.")
    _check(body, depth=1)
    return body


def _check(value: object, depth: int) -> None:
    if isinstance(value, dict | list):
        if depth > limits.JSON_DEPTH:
            raise Refusal(400, TOO_DEEP)
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(part, depth + 1)
    elif isinstance(value, int | float) and not abs(value) <= limits.JSON_NUMBER:
        raise Refusal(400, BAD_NUMBER)
    elif isinstance(value, str):
        try:
            value.encode()
        except UnicodeEncodeError as error:
            raise Refusal(400, "The JSON holds half a character (a lone surrogate).") from error


def expected_rev() -> int | None:
    """The `?rev=N` that makes a double tap or a retry act once."""
    rev = request.args.get("rev")
    if rev is None:
        return None
    digits = rev.removeprefix("-")
    if not (digits.isascii() and digits.isdigit() and len(digits) <= 18):
        raise Refusal(400, "rev must be a whole number: the state's rev.")
    return int(rev)

"""The page and its HTTP interface."""

from web.app import create_app

__all__ = ["create_app"]

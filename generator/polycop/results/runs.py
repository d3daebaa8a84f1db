"""Requests to run the course's own code, and what comes back."""

from msgspec import Struct


class RunRequest(Struct, frozen=True):
    experiment: str
    #: Encoded keyword arguments: one set for `run`, one per position for sliders.
    calls: tuple[bytes, ...]


class RecipeRun(Struct, frozen=True):
    code: str
    output: str

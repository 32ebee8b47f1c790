"""Applies an unskip registry to a pytest run, and records the results for unskip."""
from .api import Relaxation, relaxation, sample, skip_if_listed
from .lift import is_lifted
from .startup import pytest_addoption, pytest_configure, pytest_load_initial_conftests

__all__ = [
    "Relaxation",
    "is_lifted",
    "pytest_addoption",
    "pytest_configure",
    "pytest_load_initial_conftests",
    "relaxation",
    "sample",
    "skip_if_listed",
]

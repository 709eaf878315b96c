"""Runs pmutop and its workloads the way users do. tests/live/conftest.py shows how to use it."""
from .box import Box, Namespace, ordinary_user
from .docs import documented_commands, run_documented
from .paths import BUILD, ROOT, program
from .process import Process, Result, find_row, find_rows
from .terminal import Terminal
from .waiting import TIMEOUT, wait_until

__all__ = [
    "BUILD", "Box", "Namespace", "Process", "ROOT", "Result", "TIMEOUT", "Terminal",
    "documented_commands", "find_row", "find_rows", "ordinary_user", "program", "run_documented",
    "wait_until",
]

"""The embedded judge: a small model on this machine, asked a question at a time."""

from afterword.judge.local.judge import LocalJudge

__all__ = ["LocalJudge"]

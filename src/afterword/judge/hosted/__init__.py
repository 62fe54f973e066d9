"""A judge behind an API: one structured call answers the whole rubric."""

from afterword.judge.hosted.judge import HostedJudge

__all__ = ["HostedJudge"]

"""Which judge a name stands for."""

from dataclasses import dataclass, field

from afterword.judge.base import Judge, Progress
from afterword.settings import Settings


@dataclass(frozen=True)
class JudgeSpec:
    name: str = "local"
    url: str | None = None
    key: str | None = field(default=None, repr=False)

    @classmethod
    def from_settings(cls, settings: Settings) -> "JudgeSpec":
        key = settings.judge_key.get_secret_value() if settings.judge_key else None
        return cls(settings.judge, settings.judge_url, key)

    @property
    def provider(self) -> str:
        return self.name.partition(":")[0]

    @property
    def model(self) -> str:
        return self.name.partition(":")[2]

    @property
    def is_embedded(self) -> bool:
        return self.provider == "local"


def open_judge(spec: JudgeSpec, settings: Settings, progress: Progress | None = None) -> Judge:
    """Cheap for the embedded judge, whose model is fetched and loaded at the first question."""
    # Each kind imports libraries that the other has no use for.
    if spec.is_embedded:
        from afterword.judge.local import LocalJudge

        return LocalJudge(spec.name, settings, progress)

    from afterword.judge.hosted import HostedJudge

    return HostedJudge(spec, settings)

"""The settings that decide when history counts as unusual."""

from pydantic import Field

from unicos_assistant.domain.schema import StrictModel


class Thresholds(StrictModel):
    """The defaults for alarms are the figures that are often quoted from ISA-18.2."""

    least_samples: int = Field(default=30, ge=10)
    """How many samples a signal needs before the window, to be judged."""
    baseline_hours: float = Field(default=24, gt=0, le=168)
    """How much history is asked of a live archive before the window."""
    level_sigmas: float = Field(default=5, gt=0)
    outlier_sigmas: float = Field(default=7, gt=0)
    noise_ratio: float = Field(default=2, gt=1)
    frozen_ratio: float = Field(default=3, gt=1)
    """A signal is frozen if it rests this many times longer than it ever did in the baseline."""
    flood_alarms: int = Field(default=10, ge=2)
    flood_minutes: float = Field(default=10, gt=0)
    chatter_alarms: int = Field(default=3, ge=2)
    chatter_seconds: float = Field(default=60, gt=0)
    standing_hours: float = Field(default=24, gt=0)
    offenders: int = Field(default=10, ge=1)

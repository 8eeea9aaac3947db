"""The proof of Theorem 1, checked against runs."""

from driftbandits.exports import lazily

__getattr__ = lazily(
    __name__,
    {
        ".certified": "certify",
        ".checks": "ROUNDING alarm_at audit require require_rare",
        ".linear": "LinearWorld distance_from_span features_at",
        ".sabotage": "FAULTS Sabotaged",
    },
)

"""How strong a hidden confounder would have to be: the E-value of VanderWeele and Ding (2017)."""

from __future__ import annotations

from math import exp, sqrt

from causal_core.estimation.results import Interval, Sensitivity

_LOG_RATIO_PER_DEVIATION = 0.91


def of_risk_ratio(ratio: Interval, approximate: bool = False) -> Sensitivity:
    nearest = 1 if ratio.low <= 1 <= ratio.high else ratio.low if ratio.low > 1 else ratio.high
    return Sensitivity(_e_value(ratio.estimate), _e_value(nearest), approximate)


def of_difference(difference: Interval, deviation: float) -> Sensitivity:
    """By their conversion of a standardised difference to a risk ratio."""
    numbers = (difference.estimate, difference.low, difference.high)
    ratios = (exp(max(min(_LOG_RATIO_PER_DEVIATION * number / deviation, 50), -50)) for number in numbers)
    return of_risk_ratio(Interval(*ratios), approximate=True)


def in_words(sensitivity: Sensitivity) -> str:
    about = "about " * sensitivity.approximate
    sentence = (
        "To explain the effect away, a hidden confounder would have to be tied to both the treatment and the outcome "
        f"by a risk ratio of {about}{sensitivity.estimate:.1f}, beyond the measured variables (the E-value)."
    )
    if sensitivity.interval == 1:
        return f"{sentence} Even with no such confounder, the interval allows an effect of zero."
    return f"{sentence} A ratio of {about}{sensitivity.interval:.1f} would bring the interval to no effect."


def _e_value(ratio: float) -> float:
    ratio = max(ratio, 1 / ratio)
    return ratio + sqrt(ratio * (ratio - 1))

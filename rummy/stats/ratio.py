"""``estimate_ratio``: one mean as a part of another, when both come from the same deals."""

from typing import Any

import numpy as np

from rummy.core.errors import RummyError
from rummy.stats.estimate import Estimate


def estimate_ratio(part: Any, whole: Any, deals: Any) -> Estimate:
    """Estimate the mean of ``part`` divided by the mean of ``whole``, by the delta method.

    The luck that the two columns share cancels. The interval holds only if the mean of ``whole`` is clearly not zero.
    """
    part_mean = Estimate.of(part, deals=deals).value
    whole_mean = Estimate.of(whole, deals=deals).value
    if not whole_mean:
        raise RummyError("The mean of whole is 0, so nothing is a part of it.")
    ratio = part_mean / whole_mean
    residuals = np.subtract(part, np.multiply(whole, ratio))
    return Estimate.of(residuals, deals=deals) * (1 / whole_mean) + ratio

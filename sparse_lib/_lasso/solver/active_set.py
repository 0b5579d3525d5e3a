"""The Lasso's inner loop: exact active-set steps on a small quadratic problem."""

import numpy as np
from scipy.linalg import blas

from sparse_lib._base.types import Array
from sparse_lib._lasso.solver.cholesky import Cholesky

#: The rounding error of a correlation between unit vectors.
ROUNDING = 4 * float(np.finfo(float).eps)
MAX_STEPS_PER_COLUMN = 10
#: A slack below this asks for the exact support, so columns within the slack may enter too.
FINE_SLACK = 1e-8
#: They get only this many steps, since rounding could make them cycle.
FAINT_STEPS = 4


class ActiveSet:
    """Minimises ``½wᵀ·gram·w − linearᵀw + Σ penalty_j·|w_j|``, for a gram with unit diagonal.

    The state is a sign for each column, 0 if it is inactive, and a Cholesky factor for the
    active ones. Both carry over from one call to the next, as a warm start.
    """

    def __init__(self, max_rank: int) -> None:
        self.signs = np.empty(0)
        self.factor = Cholesky()
        self._max_rank = max_rank

    def minimise(self, gram: Array, linear: Array, penalty: Array, slack: float) -> Array:
        """Return a w at which no correlation exceeds ``1 + slack`` times its penalty."""
        coef, value = self._newton(gram, linear, penalty, self.signs)
        allowed = slack * penalty
        stride = len(linear)  # how many columns may enter at once
        faint_steps = FAINT_STEPS if slack < FINE_SLACK else 0
        for _ in range(MAX_STEPS_PER_COLUMN * len(linear)):
            correlation = blas.dsymv(-1.0, gram.T, coef, 1.0, linear)  # linear − gram @ coef
            excess = np.abs(correlation) - penalty
            active = self.signs.astype(bool)
            size = np.count_nonzero(active)
            rounding = ROUNDING * (1 + blas.dasum(coef))
            tolerance = allowed + rounding
            has_pins = len(self.factor.members) > size
            if has_pins and np.count_nonzero(active & (np.abs(excess) > tolerance)):
                # A pinned column that nearly depends on the active ones has cost accuracy.
                self.factor.compact(active)
                coef, value = self._newton(gram, linear, penalty, self.signs)
                continue
            excess[active] = 0
            violators = (excess > tolerance).nonzero()[0]
            if not len(violators) and faint_steps:
                violators = (excess > rounding).nonzero()[0]
                faint_steps -= 1
            if not len(violators):
                break

            # Near full rank the system is ill-conditioned, and only a few can enter at once.
            most_entering = max(1, min(stride, (self._max_rank - size) // 4))
            violators = violators[(-excess[violators]).argsort()[:most_entering]]
            if len(self.factor.members) > min(16 + 1.1 * size, self._max_rank - len(violators)):
                self.factor.compact(active)
            signs = self.signs.copy()
            signs[violators] = np.sign(correlation[violators])
            trial, trial_value = self._newton(gram, linear, penalty, signs)
            if trial_value < value - rounding * abs(value):
                self.signs, coef, value = signs, trial, trial_value
                stride += 1
            else:
                stride = len(violators) // 2
                worst = violators[0]
                self._pivot(gram, coef, worst, np.sign(correlation[worst]), excess[worst])
                coef, value = self._newton(gram, linear, penalty, self.signs)
        return coef

    def _newton(
        self, gram: Array, linear: Array, penalty: Array, signs: Array
    ) -> tuple[Array, float]:
        """Minimise with `signs` fixed, clearing in place every sign that the answer contradicts."""
        target = linear - signs * penalty
        while True:
            active = signs.astype(bool)
            coef = self.factor.solve(gram, target, active)
            contradicted = active & (coef * signs < ROUNDING)
            if not np.count_nonzero(contradicted):
                return coef, -blas.ddot(coef, target) / 2
            signs[contradicted] = 0

    def _pivot(self, gram: Array, coef: Array, entering: int, sign: float, excess: float) -> None:
        """Grow one coefficient until its `excess` correlation is gone, keeping the rest optimal.

        Each coefficient that reaches zero on the way is dropped, so the objective only falls. If
        the entering column depends on the active ones, the first move is along a null direction.
        """
        factor, signs = self.factor, self.signs
        factor.compact(signs != 0)
        factor.extend(gram, signs != 0)
        while True:
            members = factor.members
            border = factor.forward(gram[entering, members])
            curvature = max(1 - float(border @ border), ROUNDING)
            direction = -sign * factor.backward(border)
            shrinking = direction * signs[members] < 0
            steps = -coef[members[shrinking]] / direction[shrinking]
            step = steps.min(initial=np.inf)
            if step >= excess / curvature:
                factor.append(np.array([entering]), border[:, None], np.sqrt([[curvature]]))
                signs[entering] = sign
                return
            coef[members] += step * direction
            excess -= step * curvature
            signs[members[shrinking][steps.argmin()]] = 0
            factor.compact(signs != 0)

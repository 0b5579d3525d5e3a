"""The Lasso and its path, against closed forms, optimality conditions and scikit-learn."""

import dataclasses
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Lasso
from sklearn.preprocessing import StandardScaler

from sparse_lib import EarlyStopWarning, lasso, lasso_cv, lasso_path
from sparse_lib._base import memory
from sparse_lib._base.progress import Progress
from sparse_lib._lasso.solver import active_set

DESIGNS = {
    "gaussian": lambda g, rng: g,
    "correlated": lambda g, rng: g + 5 * g[:, :1],
    "signs": lambda g, rng: np.sign(g),
    "rare binary": lambda g, rng: 1.0 * (g > 1.7),
    "duplicates": lambda g, rng: g[:, rng.integers(g.shape[1] // 3, size=g.shape[1])],
    "near duplicates": lambda g, rng: g[:, np.arange(g.shape[1]) // 3] + 1e-7 * g,
    "averages": lambda g, rng: np.hstack([g, (g + np.roll(g, 1, axis=1)) / 2]),
    "low rank": lambda g, rng: g[:, :4] @ rng.standard_normal((4, g.shape[1])),
    "constants": lambda g, rng: np.hstack([g, np.full((len(g), 2), 0.1), 0 * g[:, :1]]),
    "mixed units": lambda g, rng: g * 10 ** rng.uniform(-6, 6, g.shape[1]),
    "steps": lambda g, rng: np.sort(1.0 * (g > g[0]), axis=0),
}


def problem(n, d, seed=0, kind="gaussian"):
    rng = np.random.default_rng(seed)
    x = DESIGNS[kind](rng.standard_normal((n, d)), rng)
    return x, x[:, :3] @ [2.0, -1.0, 1.0] + rng.standard_normal(n)


def lam_max(x, y):
    return np.abs(x.T @ y).max() / len(y)


def objective_and_gap(x, y, lam, coef):
    """The recipe in docs/lasso.md."""
    n, residual = len(y), y - x @ coef
    theta = residual / max(1, np.abs(x.T @ residual).max() / (n * lam))
    primal = residual @ residual / (2 * n) + lam * np.abs(coef).sum()
    return primal, primal - (y @ y - (y - theta) @ (y - theta)) / (2 * n)


def assert_certified(x, y, lam, coef, objective, gap):
    at_zero = y @ y / (2 * len(y))
    true_objective, true_gap = objective_and_gap(x, y, lam, coef)
    assert true_gap <= 1e-8 * at_zero
    assert 0 <= gap <= 1e-8 * at_zero
    assert objective == pytest.approx(true_objective, abs=1e-12 * at_zero)
    assert not np.signbit(coef[coef == 0]).any()


def test_an_orthogonal_design_gives_soft_thresholding():
    x, y = problem(40, 25)
    x = np.sqrt(40) * np.linalg.qr(x)[0]
    estimate = x.T @ y / 40
    path = lasso_path(x, y)
    expected = np.sign(estimate) * np.maximum(np.abs(estimate) - path.lams[:, None], 0)
    assert_allclose(path.coefs, expected, atol=1e-12)


def test_the_answer_is_zero_exactly_from_lam_max_upwards():
    x, y = problem(30, 400)
    for factor in (1, 1.5, 1e30):
        fit = lasso(x, y, factor * lam_max(x, y))
        assert not fit.coef.any()
        assert fit.converged
        assert fit.objective == pytest.approx(y @ y / 60)
    assert len(lasso(x, y, 0.999 * lam_max(x, y)).support) == 1


@pytest.mark.parametrize("kind", DESIGNS)
@pytest.mark.parametrize("shape", [(6, 9), (60, 15), (40, 500)])
@pytest.mark.parametrize("seed", range(3))
def test_single_fits_meet_the_optimality_conditions(kind, shape, seed):
    x, y = problem(*shape, seed, kind)
    for lam in lam_max(x, y) * np.array([0.3, 1e-2, 1e-4]):
        fit = lasso(x, y, lam)
        assert fit.converged
        assert_certified(x, y, lam, fit.coef, fit.objective, fit.gap)
        correlation = x.T @ (y - x @ fit.coef) / (len(y) * lam)
        assert np.abs(correlation).max() <= 1 + 1e-7
        assert_allclose(correlation[fit.support], np.sign(fit.coef[fit.support]), atol=1e-7)


@pytest.mark.parametrize("kind", DESIGNS)
@pytest.mark.parametrize("points", [4, 100])
def test_every_point_of_a_path_is_certified(kind, points):
    x, y = problem(120, 900, kind=kind)
    path = lasso_path(x, y, lam_max(x, y) * np.geomspace(1, 1e-4, points))
    assert path.converged
    for point in zip(path.lams, path.coefs, path.objectives, path.gaps, strict=True):
        assert_certified(x, y, *point)


def test_small_columns_enter_beside_columns_a_billion_times_larger():
    x, y = problem(50, 12)
    x *= np.geomspace(1e-3, 1e6, 12)
    fit = lasso(x, y, 1e-5)
    assert fit.coef[0] != 0
    assert_certified(x, y, 1e-5, fit.coef, fit.objective, fit.gap)


@pytest.mark.parametrize("excess", [1e-8, 1e-10, 1e-12])
@pytest.mark.parametrize("other", [0, 3])
def test_a_column_enters_however_little_it_exceeds_the_penalty(excess, other):
    x = np.array([[1, 1], [1, -1]])  # orthogonal, so the answer is a soft threshold
    fit = lasso(x, x @ [1 + excess, other], lam=1)
    assert fit.coef == pytest.approx([excess, max(other - 1, 0)], rel=0.01, abs=0)


def test_a_loose_fit_reports_the_gap_that_the_recipe_gives():
    x, y = problem(60, 500)
    path = lasso_path(x, y, tol=0.5)
    gaps = [objective_and_gap(x, y, *point)[1] for point in zip(path.lams, path.coefs, strict=True)]
    assert max(gaps) > 1e-4
    assert_allclose(path.gaps, gaps, atol=1e-12)


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("shape", [(80, 20), (40, 300)])
def test_it_agrees_with_scikit_learn(intercept, shape):
    x, y = problem(*shape)
    x, y = x + 0.3, y + 2
    fit = lasso(x, y, 0.15, intercept=intercept)
    peer = Lasso(0.15, fit_intercept=intercept, tol=1e-13, max_iter=10**5).fit(x, y)
    assert_allclose(fit.coef, peer.coef_, atol=1e-8)
    assert_allclose(fit.predict(x), peer.predict(x), atol=1e-8)


def test_standardising_agrees_with_scikit_learn_and_answers_in_the_callers_units():
    x, y = problem(80, 20)
    x = (x + 3) * np.geomspace(1e-3, 1e3, 20)
    fit = lasso(x, y, 0.1, intercept=True, standardize=True)
    scaler = StandardScaler().fit(x)
    peer = Lasso(0.1, tol=1e-13).fit(scaler.transform(x), y)
    assert_allclose(fit.coef * scaler.scale_, peer.coef_, atol=1e-9)
    assert_allclose(fit.predict(x), peer.predict(scaler.transform(x)), atol=1e-9)
    scaled = scaler.transform(x), y - y.mean()
    assert_certified(*scaled, 0.1, fit.coef * scaler.scale_, fit.objective, fit.gap)


def test_standardising_without_an_intercept_scales_but_does_not_centre():
    x, y = problem(30, 8)
    x += 2
    scales = np.sqrt((x**2).mean(axis=0))
    fit = lasso(x, y, 0.05, standardize=True)
    assert_allclose(fit.coef, lasso(x / scales, y, 0.05).coef / scales, atol=1e-12)
    assert fit.intercept == 0


def test_a_path_keeps_the_order_given_and_matches_single_fits():
    x, y = problem(30, 300)
    lams = np.array([0.05, 9.0, 0.3, 0.05, 0.31])
    path = lasso_path(x, y, lams, intercept=True)
    fits = [lasso(x, y, lam, intercept=True) for lam in lams]
    assert_array_equal(path.lams, lams)
    assert not np.shares_memory(path.lams, lams)
    assert_allclose(path.coefs, [fit.coef for fit in fits], atol=1e-9)
    assert_allclose(path.predict(x[:4]).T, [fit.predict(x[:4]) for fit in fits], atol=1e-9)
    with pytest.raises(ValueError, match="x has 2 columns but the fit has 300"):
        path.predict(x[:, :2])


def test_the_default_grid_runs_from_lam_max_to_a_hundredth_of_it():
    x, y = problem(30, 50)
    path = lasso_path(x, y)
    assert_allclose(path.lams, lam_max(x, y) * np.geomspace(1, 0.01, 100))
    assert not path.coefs[0].any()
    assert path.coefs[1].any()


@pytest.mark.parametrize(
    "call",
    [
        lambda x, y: lasso(x, y, 0.01),
        lambda x, y: lasso_path(x, y, [0.1, 0.01]),
        lambda x, y: lasso_cv(x, y, lams=[0.01], rng=0),
    ],
)
def test_an_early_stop_warns_once_at_the_callers_line(call, monkeypatch):
    monkeypatch.setattr(active_set, "MAX_STEPS_PER_COLUMN", 0)
    with pytest.warns(EarlyStopWarning, match="duality gap") as caught:
        result = call(*problem(30, 60))
    assert not result.converged
    assert [warning.filename for warning in caught] == [__file__]


def test_a_penalty_below_rounding_still_returns_the_best_answer():
    x, y = problem(60, 10)
    with pytest.warns(EarlyStopWarning):
        fit = lasso(x, y, 1e-30)
    assert not fit.converged
    assert_allclose(fit.coef, np.linalg.lstsq(x, y)[0], atol=1e-10)


@pytest.mark.parametrize("copies", [1, 200])
def test_wide_data_needs_less_than_twice_its_own_size_again(copies):
    x, y = problem(1000, 20000 // copies)
    x = np.tile(x, copies)
    tracemalloc.start()
    try:
        fit = lasso(x, y, 0.01 * lam_max(x, y), intercept=True, standardize=True)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert fit.converged
    assert peak < 2 * x.nbytes


def test_work_beyond_the_memory_limit_is_refused(monkeypatch):
    monkeypatch.setattr(memory, "MEMORY_LIMIT_BYTES", 10_000)
    x, y = problem(30, 60)
    with pytest.raises(MemoryError, match="a path of 100 lams"):
        lasso_path(x, y)
    with pytest.raises(MemoryError, match="Gram matrix"):
        lasso(x, y, 0.01)


def test_progress_is_reported(monkeypatch):
    lines = []
    monkeypatch.setattr(Progress, "update", lambda self, line: lines.append(line))
    lasso_cv(*problem(30, 60), rng=0)
    assert lines[0].startswith("fold 1 of 5")
    assert lines[-1].startswith("all the rows")


def test_results_are_frozen_and_print_on_one_line():
    x, y = problem(30, 60)
    for result in (lasso(x, y, 0.5), lasso_path(x, y), lasso_cv(x, y, rng=0)):
        assert "of 60" in repr(result)
        assert "\n" not in repr(result)
        with pytest.raises(dataclasses.FrozenInstanceError):
            result.converged = False

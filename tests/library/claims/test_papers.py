"""A lemma as a paper has it: macros, definitions and an estimator, and the report on it."""

import pickle
import warnings

import numpy as np
import pytest

from sparse_lib import EarlyStopWarning, best_constant, domains, lasso, worst_case

pytest.importorskip("cma")

MACROS = r"\usepackage{amsmath} \newcommand{\norm}[1]{\lVert #1\rVert} \def\truth{w^\star}"
PROOF = r"""
\frac{\norm{x\Delta}_2^2}{2n}
  &\overset{(a)}{\le} \langle u, \Delta\rangle + \lambda(\norm{\truth}_1 - \norm{W}_1) \\
  &\le \frac\lambda2\norm{\Delta}_1 + \lambda(\norm{\truth}_1 - \norm{W}_1) && \text{(Hölder)} \\
  &\le \frac\lambda2 (3\norm{\Delta_S}_1 - \norm{\Delta_{S^c}}_1)
"""
SHAPES = {
    "W": lambda x, Y, lam: lasso(x, Y, lam).coef,
    "S": lambda w_star: w_star != 0,
    "x": ("n", "d"),
    "w_star": domains.sparse("d", 1),
    "xi": "n",
}


def attack_the_lasso(penalty, evaluations=600):
    given = [r"\Delta := W - \truth", penalty, r"Y := x\truth + \xi", r"u := x^\top\xi/n"]
    setting = {"sizes": {"n": 3, "d": 2}, "given": given, "macros": MACROS}
    return worst_case(PROOF, SHAPES, evaluations=evaluations, rng=0, **setting)


def test_the_proof_for_the_lasso_stands():
    assert not attack_the_lasso(r"\lambda := 2\norm{u}_\infty").refuted


def test_too_small_a_penalty_breaks_the_link_that_needs_it():
    # With 200 inputs to a link, about one search in ten misses it.
    found = attack_the_lasso(r"\lambda := \norm{u}_\infty", evaluations=2400)
    assert [search.refuted for search in found.searches] == [False, True, False]

    x, w_star, xi = (found.inputs[name] for name in ("x", "w_star", "xi"))
    u = x.T @ xi / 3
    delta = lasso(x, x @ w_star + xi, abs(u).max()).coef - w_star
    assert found.inputs["Delta"] == pytest.approx(delta)
    assert u @ delta > abs(u).max() / 2 * abs(delta).sum()

    names = {}
    imports, _, call = found.rerun.rpartition("; ")
    exec(imports, names)
    assert eval(call, names)[1:3] == (found.left, found.right)
    assert len(repr(found)) < 1500 and "link 2" in repr(found)


@pytest.mark.parametrize("rng", range(3))
def test_a_faint_truth_is_no_counterexample_to_the_basic_inequality(rng):
    # At λ = ‖u‖∞ the least truth makes a column enter, and the solver must notice.
    given = [r"\truth := 10^{-9} v", r"Y := x\truth + \xi", r"u := x^\top\xi/n"]
    given += [r"\lambda := \norm{u}_\infty", r"\Delta := W - \truth"]
    shapes = {"W": SHAPES["W"], "x": ("n", "d"), "v": domains.sparse("d", 1), "xi": "n"}
    setting = {"sizes": {"n": 3, "d": 2}, "given": given, "macros": MACROS}
    basic_inequality = PROOF.split(r"\\")[0]
    assert not worst_case(basic_inequality, shapes, evaluations=600, rng=rng, **setting).refuted


def test_a_hypothesis_guards_a_function_and_an_early_stop_sets_the_input_aside():
    def root(t):
        assert t >= 0
        if t > 4:
            warnings.warn("not converged", EarlyStopWarning, stacklevel=1)
        return np.sqrt(t) if t > 1 else None

    before = list(warnings.filters)
    found = worst_case(r"s \le 4", {"s": root, "t": ()}, given=r"t \ge 0", evaluations=300, rng=0)
    assert found.ratio == pytest.approx(0.5, rel=0.01) and warnings.filters == before


def test_a_function_cannot_spoil_the_symbols_that_it_is_given():
    def total(v):
        answer = v.sum()
        v[:] = 0
        return answer

    found = worst_case(r"s = \sum_j v_j", {"v": 2, "s": total}, evaluations=100, rng=0)
    assert not found.refuted


def test_sides_in_python_take_only_the_symbols_that_they_name():
    found = worst_case(lambda s: (s, 3), {"t": ()}, given="s := t^2", evaluations=100, rng=0)
    assert found.refuted and found.left == found.inputs["s"] == found.inputs["t"] ** 2


def test_a_statement_about_sizes_alone_is_evaluated_once_at_each():
    found = worst_case(r"n^2 \le 2^n", sizes={"n": range(1, 40)})
    assert [search.sizes["n"] for search in found.searches if search.refuted] == [3]
    assert (found.left, found.right, found.evaluations) == (9, 8, 39)
    assert len(repr(found).splitlines()) < 6
    assert not worst_case(r"n^2 \le 2^n", sizes={"n": range(1, 40)}, given=r"n \ge 4").refuted


def test_a_size_beyond_the_floats_is_not_passed_over_in_silence():
    found = worst_case(r"n! \le n^n", sizes={"n": range(160, 180)})
    assert not found.refuted and "Nothing learnt" in repr(found)
    found = worst_case(r"2^n \le 3^n", sizes={"n": range(640, 660)})
    assert not found.refuted and "Untested: 13 of the 20" in repr(found)


def test_the_reading_is_kept_and_a_refutation_shows_it():
    setting = {
        "shapes": {"v": 2, "k": ()},
        "given": r"v_1 \ge k \ge 0",
        "evaluations": 100,
        "rng": 0,
    }
    false = worst_case(r"k(v_1 + 1) \le 1", **setting)
    true = worst_case(r"k(v_1 + 1) \ge 0", **setting)
    forced = best_constant(r"k(v_1 + 1) \ge Ck", **setting)
    for words in ("k · (v[1] + 1)", "v[1] ≥ k ≥ 0", "v: a vector of length 2"):
        assert words in repr(false) and words in repr(forced) and words in true.reading
    assert not true.refuted and repr(pickle.loads(pickle.dumps(false))) == repr(false)


@pytest.mark.parametrize(
    ("search", "tex", "given"),
    [
        (worst_case, r"t \le s", ()),
        (worst_case, r"t \le \log t/2", ()),
        (worst_case, r"t \le 1", "t = 1"),
        (worst_case, r"t \le 1", "t^2 < 0"),
        (best_constant, r"t \le C \le t^2", ()),
    ],
)
def test_a_notebook_shows_a_refusal_as_its_message_alone(search, tex, given):
    with pytest.raises(ValueError, match=".") as caught:
        search(tex, {"t": ()}, given=given, evaluations=50, rng=0)
    assert "\n".join(caught.value._render_traceback_()) == f"✗ {caught.value}"


def test_an_error_in_the_readers_own_function_keeps_its_traceback():
    with pytest.raises(TypeError) as caught:
        worst_case(r"s \le 1", {"t": (), "s": lambda t: len(t)}, rng=0)
    assert not hasattr(caught.value, "_render_traceback_")

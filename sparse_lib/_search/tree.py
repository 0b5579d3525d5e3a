"""One pruned search for the small principal submatrices that are not positive definite.

Both exact problems have a matrix M such that a support beats the best one known only if its
submatrix of M is not positive definite. With G = xᵀx and b = xᵀy, they are

    best subset              G − bbᵀ/(yᵀy − least residual sum of squares so far)
    restricted eigenvalue    G/n − (least eigenvalue so far)·I

One Cholesky factorisation, or Gershgorin's discs, can clear every support in a set of columns.

A node of the search has some columns chosen and others still candidates. Once the chosen ones are
positive definite, all that matters is their Schur complement on the candidates, scaled to a unit
diagonal. Nodes travel in batches, so that NumPy does the looping.

M squares the condition number of the data, so the search only clears supports, with a margin
for rounding. Whatever it cannot clear is a *doubt*, which the caller settles from the data.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np
from scipy.linalg.lapack import dpstrf

from sparse_lib._base import memory
from sparse_lib._base.types import Array, Indices
from sparse_lib._search.clock import Clock

#: Entries in one batch: enough to hide Python's overhead, few enough to stay in the cache.
BATCH_ENTRIES = 2**16
#: Doubts handed over at once. The first few usually bring a better support, and a new matrix.
BATCH_DOUBTS = 32
#: Pads the rows of `candidates` to a common length.
ABSENT = -1


class Nodes(NamedTuple):
    """A batch of nodes, one in each row."""

    chosen: Indices
    candidates: Indices
    #: The Schur complements. After `_rescale` the unit diagonal is implied, and stored as zero.
    blocks: Array


class Doubts(NamedTuple):
    """Supports that were not cleared, one in each row, and the columns that may extend them."""

    supports: Indices
    candidates: Indices


class Problem(Protocol):
    """What the search needs to know about a problem."""

    @property
    def target(self) -> float:
        """The score that a support must get under to count as better. No score is negative."""

    def matrix(self, columns: Indices) -> Array:
        """A new array that holds M on `columns`, for the current target."""

    def settle(self, doubts: Doubts) -> None:
        """Lower the target, or else rule out each support and all its extensions."""


def require_memory(columns: int, size: int, advice: str = "Lower k or use fewer columns") -> None:
    """Refuse a search whose matrices, one for each level and a few spare, would not fit."""
    entries = (size + 3) * columns**2
    memory.require(entries, f"a search for {size} of {columns} columns", advice)


def search(problem: Problem, columns: Indices, size: int, clock: Clock) -> None:
    """Return once no set of at most `size` of the `columns` scores under the problem's target."""
    while problem.target > 0 and len(columns):
        clock.check()
        require_memory(len(columns), size)
        target = problem.target
        root = Nodes(np.empty((1, 0), np.intp), np.array([columns]), problem.matrix(columns)[None])
        for step in _walk(root, size, clock):
            if isinstance(step, Doubts):
                problem.settle(step)
                if problem.target < target:
                    break
            elif step.chosen.shape[1] == 1:
                # Earlier branches of the root are finished, and stay so under a lower target.
                columns = np.append(present(step.candidates[0]), step.chosen[0])
                clock.status = f"up to {math.comb(len(columns), size):.2g} supports left"
        else:
            return


def present(candidates: Indices) -> Indices:
    """One row of candidates without its padding."""
    return candidates[candidates != ABSENT]


def _walk(root: Nodes, size: int, clock: Clock) -> Iterator[Nodes | Doubts]:
    """Visit the tree depth first, and yield every batch of nodes and of doubts on the way."""
    stack: list[Iterator[Nodes | Doubts]] = [iter([root])]
    while stack:
        step = next(stack[-1], None)
        if step is None:
            stack.pop()
            continue
        clock.check()
        yield step
        if isinstance(step, Nodes):
            stack.append(_expand(step, size - step.chosen.shape[1], clock))


def _expand(nodes: Nodes, picks: int, clock: Clock) -> Iterator[Nodes | Doubts]:
    """Yield the doubts and the children of nodes that have `picks` columns left to choose."""
    failed = (_diagonals(nodes.blocks) <= 0) & (nodes.candidates != ABSENT)
    yield from _doubts(nodes, *np.nonzero(failed))
    nodes.candidates[failed] = ABSENT
    _rescale(nodes)
    if picks > 3:
        yield from _children(nodes, picks)
    elif picks > 1:
        yield from _last_picks(nodes, picks, clock)


def _diagonals(blocks: Array) -> Array:
    """A writable view of each block's diagonal."""
    return np.einsum("bii->bi", blocks)


def _outer(rows: Array) -> Array:
    """The outer product of each row with itself."""
    return np.einsum("bi,bj->bij", rows, rows)


def _doubts(nodes: Nodes, node: Indices, *positions: Indices) -> Iterator[Doubts]:
    """Yield the supports made by adding the candidates at `positions` to each `node`."""
    for start in range(0, len(node), BATCH_DOUBTS):
        part = slice(start, start + BATCH_DOUBTS)
        candidates = nodes.candidates[node[part]]
        added = np.arange(len(candidates))[:, None], np.transpose([p[part] for p in positions])
        supports = np.hstack([nodes.chosen[node[part]], candidates[added]])
        candidates[added] = ABSENT
        yield Doubts(supports, candidates)


def _rescale(nodes: Nodes) -> None:
    """Scale the blocks, in place, to a unit diagonal, and their padding to zero."""
    diagonals = _diagonals(nodes.blocks)
    scale = 1 / np.sqrt(np.where(nodes.candidates == ABSENT, np.inf, diagonals))
    np.multiply(nodes.blocks, _outer(scale), out=nodes.blocks)
    diagonals[:] = 0


def _sort(nodes: Nodes) -> Indices:
    """Reorder the candidates in place, and count the first ones that are positive definite.

    Pivoted Cholesky finds a large set of those. The others follow, most harmless first.
    """
    count, width = nodes.candidates.shape
    absent = nodes.candidates == ABSENT
    keys = np.where(absent, np.inf, np.einsum("bij,bij->bi", nodes.blocks, nodes.blocks))
    blocks = nodes.blocks.copy()
    _diagonals(blocks)[:] = ~absent
    ranks = np.empty(count, np.intp)
    for node in range(count):
        _, pivots, rank, _ = dpstrf(blocks[node].T, tol=0, lower=True, overwrite_a=True)
        keys[node, pivots[:rank] - 1] -= np.inf
        ranks[node] = rank
    order = np.arange(count)[:, None], keys.argsort(axis=1, kind="stable")
    nodes.candidates[:] = nodes.candidates[order]
    nodes.blocks[:] = nodes.blocks[order].mT[order]
    return ranks


def _count_dominant(blocks: Array, picks: int) -> Indices:
    """Count the first candidates among which any `picks` are diagonally dominant (Gershgorin)."""
    sizes = np.abs(blocks)
    # sums[b, p, i] becomes the sum of the picks − 1 largest of sizes[b, :p + 1, i].
    sums = np.maximum.accumulate(sizes, axis=1)
    for _ in range(picks - 2):
        sums[:, 1:] = sums[:, :-1] + sizes[:, 1:]
        np.maximum.accumulate(sums, axis=1, out=sums)
    return np.sum(~np.tril(sums >= 1).any(axis=2), axis=1)


def _children(nodes: Nodes, picks: int) -> Iterator[Nodes]:
    """Branch on the last candidate of a support, which must lie beyond those that are cleared."""
    cleared = _sort(nodes)
    cleared = np.maximum(cleared, _count_dominant(nodes.blocks, picks))
    positions = np.arange(nodes.candidates.shape[1])
    branches = (positions >= cleared[:, None]) & (nodes.candidates != ABSENT)
    # Widest children first: they hold the best supports, and similar widths share a batch.
    pivots, parents = (indices[::-1] for indices in np.nonzero(branches.T))
    start = 0
    while start < len(pivots):
        width = pivots[start]
        part = slice(start, start + max(1, BATCH_ENTRIES // width**2))
        parent, pivot, start = parents[part], pivots[part], part.stop
        blocks = nodes.blocks[parent, :width, :width]
        _diagonals(blocks)[:] = 1
        blocks -= _outer(nodes.blocks[parent, pivot, :width])
        yield Nodes(
            np.column_stack([nodes.chosen[parent], nodes.candidates[parent, pivot]]),
            np.where(positions[:width] < pivot[:, None], nodes.candidates[parent, :width], ABSENT),
            blocks,
        )


def _last_picks(nodes: Nodes, picks: int, clock: Clock) -> Iterator[Doubts]:
    """Test every pair and, if `picks` is 3, every triple that has an entry of at least ½.

    Any other triple is diagonally dominant.
    """
    width = nodes.candidates.shape[1]
    threshold = 0.5 if picks == 3 else 1.0
    large = np.flatnonzero((np.abs(nodes.blocks) >= threshold) & np.tri(width, dtype=bool))
    batch = max(1, BATCH_ENTRIES // (2 * width))
    for start in range(0, len(large), batch):
        clock.check()
        pairs = np.array(np.unravel_index(large[start : start + batch], nodes.blocks.shape))
        entry = nodes.blocks.take(large[start : start + batch])
        failed = np.abs(entry) >= 1
        if failed.any():
            yield from _doubts(nodes, *pairs[:, failed])
            pairs, entry = pairs[:, ~failed], entry[~failed]
        pair, third = _failing_thirds(nodes.blocks, pairs, entry[:, None])
        yield from _doubts(nodes, *pairs[:, pair], third)


def _failing_thirds(blocks: Array, pairs: Indices, a: Array) -> tuple[Indices, Indices]:
    """Find the triples that are not positive definite, among those that extend `pairs`.

    With a between the pair, and u and v between them and a third candidate, the last Cholesky
    pivot is 1 − u² − (v − au)²/(1 − a²).
    """
    node, first, second = pairs
    width = blocks.shape[1]
    u, v = blocks.reshape(-1, width).take(node * width + pairs[1:], axis=0)
    pair = np.arange(len(node))
    u[pair, second] = v[pair, first] = 0
    v -= a * u
    v *= v
    v *= 1 / (1 - a * a)
    u *= u
    v += u
    return np.divmod(np.flatnonzero(v >= 1), width)

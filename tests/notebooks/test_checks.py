"""Every result has its checks: in the notebook, and in the chapter's file of checks."""

import inspect
import re
from collections import Counter

import pytest

from booktools.book import ROOT, chapters, code_cells
from booktools.book.boxes import stored_checks
from booktools.book.checks import Edit, Patch, checks_file, checks_of
from booktools.book.standard import shortfalls
from booktools.verify.mutants import mutants_of, mutated_sources
from sparse_lib import bounds
from sparse_lib.claims import observing

each_chapter = pytest.mark.parametrize("chapter", chapters(), ids=lambda each: each.path.stem)


def gaps(chapter, result):
    """What a result lacks, in words for its author."""
    if not result.reports("check"):
        yield f'no cell checks its statement with Claim("{result.name}").check(…)'
    if not result.cited and not result.reports("step"):
        yield f'no cell checks its proof with Claim("{result.name}").step(…)'
    yield from (f"no cell checks {step.name}" for step in result.steps if not step.checks)
    checks = checks_of(chapter).get(result.name)
    if checks is None:
        yield f"{checks_file(chapter)} has no entry for it"
        return
    if not checks.claims:
        yield f"{checks_file(chapter)} must say in a line what it claims="
    places = {check.report.on for check in result.checks}
    places |= {box.name for box in chapter.boxes}
    for shown in (*checks.sharpness, *checks.needs):
        if shown.where not in places:
            yield f"{shown.where!r} is neither the on= of a check of it, nor a box of its chapter"
    if bool(checks.mutants) == bool(checks.no_mutant):
        yield f"{checks_file(chapter)} must give it either mutants= or the reason no_mutant="
    needs_attack = result.is_inequality and result.is_deterministic
    if needs_attack and bool(checks.attacks) == bool(checks.no_attack):
        yield f"{checks_file(chapter)} must give it either attacks= or the reason no_attack="


@each_chapter
def test_every_result_is_checked_mutated_and_attacked(chapter):
    found = [f"{result.name}: {gap}" for result in chapter.results for gap in gaps(chapter, result)]
    assert not found, "\n".join(found)


@each_chapter
def test_every_check_is_decisive_or_says_why_not(chapter):
    reports = [check.report for check in stored_checks(chapter.notebook)]
    weak = [f"{r.title}: {words}" for r in reports if not r.weak for words in shortfalls(r)]
    assert reports and not weak, "\n".join(weak)
    assert [r.title for r in reports if r.weak and not shortfalls(r)] == [], "a needless excuse"


@each_chapter
def test_every_entry_still_fits_its_chapter(chapter):
    known = {check.report.claim for check in stored_checks(chapter.notebook)}
    known |= {box.name for box in chapter.boxes}
    unknown = sorted(checks_of(chapter).keys() - known)
    assert not unknown, f"{checks_file(chapter)} lists {unknown}, which the chapter lacks"
    for _, mutant in mutants_of(chapter):
        if isinstance(mutant.fault, Edit):
            try:
                edited = mutant.fault.applied(mutated_sources(chapter))
            except LookupError as error:
                pytest.fail(f"{checks_file(chapter)}, the mutant {mutant.change!r}: {error}")
            compile("\n".join(edited), mutant.change, "exec")
        elif isinstance(mutant.fault, Patch):
            assert hasattr(*mutant.fault.place), mutant.fault.target


@each_chapter
def test_each_experiment_checks_its_result(chapter):
    for name, checks in checks_of(chapter).items():
        for experiment in checks.experiments:
            reports = []
            with observing(reports.append, quiet=True):
                experiment()
            assert name in {report.claim for report in reports}
            assert all((r.verdict == "false") == (r.kind == "refute") for r in reports), reports


@each_chapter
def test_an_attack_explains_a_low_floor(chapter):
    for name, checks in checks_of(chapter).items():
        for attack in checks.attacks:
            assert 0 < attack.floor < 1, name
            assert attack.floor >= 0.9 or attack.remark, f"{name}: a low floor needs a remark"


def linked_by_name(chapter):
    return [box for box in chapter.boxes if box.tag != "proof"]


def test_no_two_boxes_share_a_name():
    names = Counter(box.anchor for chapter in chapters() for box in linked_by_name(chapter))
    assert [name for name, uses in names.items() if uses > 1] == []


@pytest.mark.chapter(*(path.stem for path in ROOT.glob("chapters/*.ipynb")))
def test_every_bound_that_a_chapter_uses_has_a_mutant():
    """The mutant may be another chapter's, so this holds only of the whole book."""
    code = "\n".join(cell.source for each in chapters() for cell in code_cells(each.notebook))
    public = {name for name, _ in inspect.getmembers(bounds, inspect.isfunction)}
    used = public & set(re.findall(r"\bbounds\.(\w+)", code))
    mutants = [mutant for chapter in chapters() for _, mutant in mutants_of(chapter)]
    altered = {mutant.fault.target for mutant in mutants if mutant.alters_a_bound}
    assert sorted({f"bounds.{name}" for name in used} - altered) == []

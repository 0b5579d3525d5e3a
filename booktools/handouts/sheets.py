"""Write each chapter's problem sheet, solutions and student notebook to ``_build/sheets``."""

import copy
import functools
import html
import posixpath
import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from booktools.book import ROOT, STATEMENT_TAGS, Chapter, Exercise, chapters, homework, tags
from booktools.handouts import chromium, downloads, markup, printing, student

OUTPUT = printing.BUILD / "sheets"
NOTATION = ROOT / "chapters" / "sheets.md"
#: The kind of sheet, and so the folder, that ``make site`` leaves behind.
PRIVATE = "homework-solutions"
_OF_SOLUTIONS = "The chapter’s results are restated at the end. In code, <code>np</code> is NumPy."
_OPENINGS = {
    "problems": "Do the coding exercises in the student notebook <code>{file}</code>, which marks "
    "them.",
    "solutions": _OF_SOLUTIONS,
    PRIVATE: f"<strong>These solutions are not published.</strong> {_OF_SOLUTIONS}",
}
_TERMS = ("definition", "assumption")
_article = functools.cache(printing.article)


def notation(chapter: Chapter) -> str:
    """The Markdown that defines the symbols of a chapter's sheets."""
    _, *pieces = re.split(r"^## (.+)$", NOTATION.read_text(encoding="utf-8"), flags=re.MULTILINE)
    sections = zip(pieces[::2], pieces[1::2], strict=True)
    return "".join(text for labels, text in sections if chapter.label in labels.split())


def _cited(texts: Iterable[Tag], kinds: Sequence[str], home: Chapter | None = None) -> list[Tag]:
    """The boxes of these kinds to which the texts link: in other chapters, or else in `home`."""
    links = (urlsplit(str(link["href"])) for text in texts for link in text.select("a[href]"))
    targets = {(posixpath.basename(link.path), link.fragment) for link in links}
    return [
        _article(chapter.page).select(f'[id="{box.anchor}"]')[0]
        for chapter in ([home] if home else chapters())
        for box in chapter.boxes
        if box.tag in kinds and ("" if home else f"{chapter.path.stem}.html", box.anchor) in targets
    ]


def _section(title: str, parts: Iterable[Tag | str]) -> str:
    text = "".join(map(str, parts))
    return text and f"<h2>{title}</h2>{text}"


def _hint(question: Tag) -> Tag:
    """The fold that follows a question, under the question's heading."""
    hint = copy.copy(question.find_all_next("details", limit=1)[0])
    summary = hint.select("summary")[0]
    summary.clear()
    summary.extend(copy.copy(question.select("strong")[0]))
    return hint


def _statements(chapter: Chapter) -> list[Tag]:
    return _article(chapter.page).select(".book-theorem, .book-definition, .book-assumption")


def _problems(chapter: Chapter) -> str:
    """The questions, then the results that they may use, and last the hints."""
    questions = _article(chapter.page).select(".book-exercise")
    hints = [
        _hint(question)
        for question, exercise in zip(questions, chapter.exercises, strict=True)
        if any("hint" in tags(cell) for cell in exercise.cells)
    ]
    own = _statements(chapter) + _cited(questions + hints, ("example", "remark"), home=chapter)
    borrowed = _cited(questions + hints, (*STATEMENT_TAGS, "remark", "exercise"))
    terms = [box for box in _cited(own + borrowed, _TERMS) if box not in own + borrowed]
    return (
        _section("Problems", questions)
        + _section("Results you may use", own)
        + _section("From other chapters", terms + borrowed)
        + _section("Hints", hints)
    )


def _solved(exercise: Exercise, *, in_private: bool) -> str:
    """A question with its hint, its written solution and its answer, but no code that checks them.

    This is set from the notebook, since the built pages lack the solutions of homework.
    """
    question = markup.paragraphs(f"**{exercise.heading}.** {exercise.text}")
    parts = [f'<div class="book-exercise">{question}</div>']
    if exercise.is_homework and not in_private:
        return parts[0] + markup.paragraphs(homework.NOTICE)
    for cell in exercise.cells:
        if cell.cell_type == "markdown" and "simulation" not in tags(cell):
            parts.append(markup.paragraphs(cell.source).replace("<details>", "<details open>"))
        elif "answer" in tags(cell):
            code = highlight(cell.source, PythonLexer(), HtmlFormatter())
            parts.append(f'<div class="cell">{code}</div>')
    return "".join(parts)


def _solutions(chapter: Chapter, *, in_private: bool) -> str:
    """The solved exercises, and then the chapter's results, whose symbols they use."""
    exercises = chapter.homework if in_private else chapter.exercises
    solved = "".join(_solved(exercise, in_private=in_private) for exercise in exercises)
    text = BeautifulSoup(solved, "html.parser")
    for remark in text.select(".with-code"):
        remark.extract()
    solutions = _section("Solutions", [markup.typeset_formulas(str(text))])
    return solutions + _section("The chapter’s results", _statements(chapter))


def sheet_title(chapter: Chapter, kind: str) -> str:
    return f"{kind.replace('-', ' ').capitalize()} for Chapter {chapter.title}"


def sheet_path(chapter: Chapter, kind: str) -> Path:
    return OUTPUT / downloads.sheet_file(chapter.path.stem, kind)


def sheet_body(chapter: Chapter, kind: str) -> str:
    symbols = markup.typeset_formulas(markup.paragraphs(notation(chapter)))
    if kind == "problems":
        exercises = _problems(chapter)
    else:
        exercises = _solutions(chapter, in_private=kind == PRIVATE)
    opening = _OPENINGS[kind].format(file=html.escape(chapter.path.name))
    return markup.without_links(
        f'<article class="bd-article"><h1>{html.escape(sheet_title(chapter, kind))}</h1>'
        f"<p>From <em>Sparsity and the Lasso</em>. {opening}</p>"
        f"{_section('Notation', [symbols])}{exercises}</article>"
    )


def write_sheets(labels: Sequence[str] = ()) -> None:
    """For the chapters with these labels, or for all of them afresh."""
    if not labels:
        shutil.rmtree(OUTPUT, ignore_errors=True)
        student.write_folder(OUTPUT / "student", printing.HTML / downloads.WHEEL, downloads.INSTALL)
    with chromium.browser() as browser:
        for chapter in chapters(labels):
            for kind in (*downloads.SHEETS, PRIVATE) if chapter.homework else downloads.SHEETS:
                title, body = sheet_title(chapter, kind), sheet_body(chapter, kind)
                with printing.typeset(browser, title, body) as page:
                    printing.write_pdf(page, sheet_path(chapter, kind), footer=title)
    print(f"Wrote the sheets to {OUTPUT}")
    if any(chapter.homework for chapter in chapters(labels)):
        print(f"The solutions of homework are in {OUTPUT / PRIVATE}, which is not published")

"""The PDF of the book, and the problem sheets."""

import re

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from booktools.book import chapters, notebooks
from booktools.handouts import downloads, pdf, printing, sheets
from tests.browser.built import RECOVERY, parsed
from tests.tools import course
from tests.tools.course import OPEN, SECRET

RAW_TEX = re.compile(r"\\(frac|begin|sqrt|star|le)\b|\\\(")

HEADING = re.compile(r".*: [\d,]+ trials?( of [\d,]+ draws)?|Solution|Hint|Exercises|Summary|Notes")
VERDICT = re.compile("✓ ?holds|≈ ?consistent")
LACKED = re.compile(
    r"\b(sliders?|the switch|(the|this|next|a) cell|notebooks?|click|In code)\b", re.I
)


def lines_of(page):
    """The lines of a page, from top to bottom and without its number."""
    lines = {}

    def note(text, user, matrix, *_):
        height = round(matrix[5] * user[3] + user[5])
        if text.strip() and height > 50:
            lines[height] = lines.get(height, "") + text.replace("\n", "")

    page.extract_text(visitor_text=note)
    return [lines[height].strip() for height in sorted(lines, reverse=True)]


def read_out(pages):
    """The text of some pages, none of which may end with a heading or open with a verdict."""
    texts = [lines_of(page) or [""] for page in pages]
    parted = [
        (number, lines[0], lines[-1])
        for number, lines in enumerate(texts, 1)
        if HEADING.fullmatch(lines[-1]) or VERDICT.fullmatch(lines[0])
    ]
    assert not parted, parted
    return "\n".join(line for lines in texts for line in lines)


def words(pages):
    """The text of some pages, without spaces, which a PDF does not record reliably."""
    return "".join("".join(page.extract_text() for page in pages).split())


@pytest.mark.parametrize("output", [pdf.OUTPUT, pdf.MATHEMATICS], ids=lambda path: path.stem)
def test_each_form_has_true_contents_typeset_maths_and_every_figure(output):
    book = PdfReader(output)
    contents = "\n".join(page.extract_text() for page in book.pages[1:8])
    for title in (chapter.title for chapter in chapters()):
        number = int(re.search(rf"^{re.escape(title)}\s*(\d+)$", contents, re.MULTILINE)[1])
        assert words([book.pages[number - 1]]).startswith("".join(title.split()))
    text = "".join(read_out(book.pages).split())
    assert output == pdf.OUTPUT or not RAW_TEX.search(text)  # the whole book's code holds TeX
    assert "Step7:jointhelinksanddivide" in text
    steps = [step for each in chapters() for result in each.results for step in result.steps]
    marks = text.count("✓holds") > sum(step.verdict == "holds" for step in steps) / 2
    code = 'Claim("Theorem12.5")' in text
    assert (code, marks) == (output == pdf.OUTPUT, output == pdf.MATHEMATICS)
    figures = sum(len(chapter.figures) for chapter in (notebooks() if code else chapters()))
    front = len(parsed("index").article.select("img:not(.slider-frames)")) if code else 0
    assert sum(len(page.images) for page in book.pages) == figures + front
    assert book.outline and b"file://" not in output.read_bytes()


def test_the_mathematics_mentions_nothing_that_it_lacks():
    book = BeautifulSoup(pdf.book_body("mathematics"), "html.parser")
    ids = {element["id"] for element in book.select("[id]")}
    assert [link.text for link in book.select("a[href^='#']") if link["href"][1:] not in ids] == []
    prose = (" ".join(part.text.split()) for part in book.select("p"))
    assert [sentence for sentence in prose if LACKED.search(sentence)] == []
    assert not book.select(".sig, .check") and book.select("#index--credit")


def test_a_heading_at_the_foot_of_a_page_would_be_noticed(browser, tmp_path):
    body = '<p>Lemma, step 1: 200 trials</p><p style="break-before: page">a ≤ b</p>'
    with printing.typeset(browser, "Parted", body) as page:
        printing.write_pdf(page, tmp_path / "parted.pdf")
    with pytest.raises(AssertionError, match="200 trials"):
        read_out(PdfReader(tmp_path / "parted.pdf").pages)


@pytest.mark.chapter("03-best-subsets", "04-recovery")
def test_a_sheet_brings_in_what_it_cites_from_other_chapters():
    sheet = sheets.sheet_body(chapters(["4"])[0], "problems")
    assert 'id="assumption-12-2"' in sheet.partition("From other chapters")[2]


@pytest.mark.chapter("04-recovery")
def test_the_solutions_restate_the_results_whose_symbols_they_use():
    sheet = sheets.sheet_body(chapters(["4"])[0], "solutions")
    assert 'id="theorem-12-5"' in sheet.partition("<h2>The chapter’s results")[2]


@pytest.mark.parametrize("chapter", chapters(), ids=lambda chapter: chapter.path.stem)
def test_each_hint_has_the_title_of_its_exercise_and_any_formula_in_it(chapter):
    sheet = BeautifulSoup(sheets.sheet_body(chapter, "problems"), "html.parser")
    for title, exercise in zip(sheet.select("summary"), chapter.exercises, strict=True):
        assert title.text.startswith(exercise.name)
        assert ("<mjx-container" in str(title)) == ("$" in exercise.title)


def test_the_site_offers_both_pdfs_and_every_sheet():
    def offered(page, where):
        links = parsed(page).select(f"{where} a[href$='.pdf']")
        return {link["href"].removeprefix("../") for link in links}

    books = {downloads.BOOK, downloads.MATHEMATICS}
    own = {each.page: set(downloads.sheets_of(each.path.stem).values()) for each in chapters()}
    assert offered("index", "article") == books
    assert offered(RECOVERY, ".dropdown-menu") == books | own[RECOVERY]
    assert offered("appendix/lecturers", "article") == books.union(*own.values())
    for address in books.union(*own.values()):
        assert (printing.HTML / address).read_bytes().startswith(b"%PDF")


def test_long_code_wraps_and_whatever_would_be_cut_off_stops_the_printing(browser):
    line = "total = " + "a_long_name+" * 40
    printing.typeset(browser, "Wrapped", f"<pre>{line}</pre>").close()
    with pytest.raises(SystemExit, match="wider than the paper.*total"):
        printing.typeset(browser, "Cut", f'<pre style="white-space: pre">{line}</pre>')


@pytest.mark.parametrize("chapter", chapters(), ids=lambda chapter: chapter.path.stem)
def test_both_sheets_have_every_exercise_and_only_one_has_solutions(chapter):
    everything, homework = len(chapter.exercises), len(chapter.homework)
    counts = {"problems": (everything, 0), "solutions": (everything, everything - homework)}
    counts |= {sheets.PRIVATE: (homework, homework)} if homework else {}
    for kind, (questions, solutions) in counts.items():
        path = sheets.sheet_path(chapter, kind)
        sheet = PdfReader(path)
        assert path.stem.endswith(kind)
        assert sheet.metadata.title.lower().startswith(kind.replace("-", " "))
        text = read_out(sheet.pages)
        own = re.findall(rf"^Exercise ({chapter.label}\.\d+) \(", text, re.MULTILINE)
        assert len(set(own)) == questions and "Notation" in text
        assert len(re.findall(r"^Solution$", text, re.MULTILINE)) == solutions
        assert not RAW_TEX.search(text) and "Claim(" not in text
    assert (sheets.OUTPUT / "student" / chapter.path.name).exists()
    assert not (printing.HTML / "downloads" / sheets.PRIVATE).exists()


def test_the_solution_of_homework_is_printed_for_the_lecturer_alone(tmp_path):
    course.build(tmp_path)
    course.run(tmp_path, "booktools.pdf")
    course.run(tmp_path, "booktools.sheets")
    texts = {path.name: words(PdfReader(path).pages) for path in tmp_path.glob("_build/**/*.pdf")}
    private = {name: text.count(SECRET) for name, text in texts.items() if SECRET in text}
    assert private == {"Z-squares-homework-solutions.pdf": 2}  # the prose, and the answer
    public = {name for name, text in texts.items() if OPEN in text}
    assert public == {"Z-squares-solutions.pdf", pdf.OUTPUT.name, pdf.MATHEMATICS.name}

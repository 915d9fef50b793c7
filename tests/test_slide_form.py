"""What the lessons' slide types must keep to, so that the slides stand without the notes."""

import re
import symtable

import pytest
from samples import NOTEBOOKS

from tokenlab.cli import main
from tokenlab.teaching.editions.slides import is_on_a_slide
from tokenlab.workbook.cells import tags
from tokenlab.workbook.updating import read_lesson

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slides")
    assert main(["export", "slides", str(folder)]) == 0
    return folder


def slide_type(cell):
    return cell.metadata.slideshow.slide_type


@each_notebook
def test_the_edition_has_the_slides_and_nothing_else(path, exported):
    cells = read_lesson(path).cells
    wanted = [cell.id for cell in cells if slide_type(cell) in ("slide", "fragment")]
    assert [cell.id for cell in read_lesson(exported / path.name).cells] == wanted


def globals_read(scope):
    names = {
        each.get_name() for each in scope.get_symbols() if each.is_referenced() and each.is_global()
    }
    return names.union(*map(globals_read, scope.get_children()))


@each_notebook
@pytest.mark.parametrize("is_kept", [is_on_a_slide, lambda cell: "test" not in tags(cell)])
def test_no_edition_needs_a_name_from_a_cell_that_it_leaves_out(path, is_kept):
    from_notes = set()
    for cell in read_lesson(path).cells:
        if cell.cell_type == "code":
            scope = symtable.symtable(cell.source, cell.id, "exec")
            symbols = scope.get_symbols()
            made = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
            if is_kept(cell):
                from_notes -= made
                assert from_notes & globals_read(scope) == set(), cell.source
            else:
                from_notes |= made


TOOL = re.compile(r"\b(playground|\w+_stepper|language_explorer|calculator)\(")
USING_A_TOOL = re.compile(
    r"(?i)\b(the|this|next) (tool|playground|stepper|explorer|calculator)\b|\*\*Forward\*\*"
)


@each_notebook
def test_a_tool_and_the_text_about_it_share_a_slide(path):
    slides = []
    for cell in filter(is_on_a_slide, read_lesson(path).cells):
        if slide_type(cell) == "slide":
            slides.append({"markdown": "", "code": ""})
        if "quiz" not in tags(cell):  # it looks back at the tools
            slides[-1][cell.cell_type] += f"{cell.source}\n"
    for slide in slides:
        if TOOL.search(slide["code"]):
            assert slide["markdown"], slide["code"]
        else:
            assert not USING_A_TOOL.search(slide["markdown"]), slide["markdown"]


@each_notebook
def test_folded_code_that_shows_nothing_is_a_note(path):
    for cell in filter(is_on_a_slide, read_lesson(path).cells):
        if cell.cell_type == "code" and cell.metadata.get("jupyter", {}).get("source_hidden"):
            assert cell.outputs, cell.source

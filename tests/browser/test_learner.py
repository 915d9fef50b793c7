"""A learner's first days: start, predict, solve, restart, and get an update."""

import subprocess
import sys

import nbformat
import pytest
from jupyter_driver import Notebook, in_sight, published, running_lab, shows
from samples import LESSONS

from tokenlab.workbook.cells import tags
from tokenlab.workbook.record import WORKBOOK, remember

START, ONE = (path.name for path in LESSONS[:2])
TALL = {"width": 1280, "height": 1800}


def answer_exercise(notebook, name, body):
    cell = notebook.cell(f"{name}-exercise")
    cell.locator(".cm-line").nth(1).click()
    notebook.page.keyboard.press("End")
    notebook.page.keyboard.press("Shift+Home")
    notebook.page.keyboard.type(body)
    notebook.page.keyboard.press("Control+Enter")
    return cell


def make_older(path):
    """As if the copy had been made from an earlier release."""
    notebook = nbformat.read(path, 4)
    notebook.cells[0].source += "\n\nAn older wording."
    remember(notebook, WORKBOOK)
    nbformat.write(notebook, path)


@pytest.mark.opt_in("thorough")
def test_first_start_an_exercise_a_restart_and_an_update(browser, tmp_path):
    workbook = tmp_path / "lessons"
    with running_lab(tmp_path) as server:
        make_older(workbook / ONE)
        notebook = Notebook(browser, *server, None)
        notebook.wait_for_file(START)
        assert notebook.page.locator(".jp-OutputArea-output").count() == 0
        notebook.screenshot("first-start")
        notebook.cell("445ac400").get_by_role("link", name="01 Text to tokens").click()
        notebook.wait_for_file(ONE)
        notebook.run_cell(1)
        shows(answer_exercise(notebook, "utf8_length", "return len(text)"), "counted characters")
        shows(answer_exercise(notebook, "utf8_length", "return len(text.encode())"), "passed")
        notebook.screenshot("solved")
        with notebook.page.expect_response(lambda r: r.request.method == "PUT" and ONE in r.url):
            notebook.page.keyboard.press("Control+s")
        notebook.command("docmanager:open", path=LESSONS[14].name)
        notebook.wait_for_file(LESSONS[14].name)
        notebook.cell("quiz-1")
        top = notebook.settle()
        notebook.command("docmanager:open", path=ONE)
        layout = "async () => (await jupyterapp.serviceManager.workspaces.fetch('default')).data"
        for _ in range(300):  # JupyterLab stores its layout a moment after it changes
            stored = notebook.page.evaluate(layout)
            if top in str(stored) and ONE in stored["layout-restorer:data"]["main"]["current"]:
                break
            notebook.page.wait_for_timeout(200)
        notebook.page.close()

    with running_lab(tmp_path) as server:
        notebook = Notebook(browser, *server, None)
        notebook.wait_for_file(ONE)
        shows(notebook.cell("utf8_length-exercise"), "utf8_length: passed")
        notebook.screenshot("restarted")
        for name in (LESSONS[14].name, ONE):  # the first was restored behind the second
            notebook.page.locator(".lm-TabBar-tab", has_text=name).click()
            notebook.wait_for_file(name)
            in_sight(notebook.panel().locator(".jp-Cell.jp-mod-active"))
            assert name == ONE or notebook.settle() == top
        opening = notebook.cell(nbformat.read(LESSONS[1], 4).cells[0].id)
        shows(opening, "Text to tokens")
        assert "older wording" not in opening.inner_text()
        too_early = notebook.cell("utf8_length-exercise")  # the imports have not been run
        notebook.command("notebook:run-cell")
        shows(too_early, "NameError")
        notebook.command("docmanager:save")

        notebook.command("docmanager:open", path=START)
        notebook.wait_for_file(START)
        progress = notebook.cell("status")
        notebook.command("notebook:run-cell")
        shows(progress, "You have passed 1 of")
        notebook.screenshot("status")
        notebook.page.close()


def test_a_published_answer_is_out_of_sight_until_it_is_asked_for(open_file, lab):
    notebook = open_file(published(LESSONS[0], lab[2]), screen=TALL)
    page = notebook.page.locator(".jp-Notebook")
    shows(page, 'show("1234567"')
    assert not any(told in page.inner_text() for told in ("19151", "Three different", "10961"))
    notebook.cell("98da8f3d").locator(".jp-OutputPlaceholder").get_by_title("expand").first.click()
    notebook.page.locator("summary", has_text="Show the answer").first.click()
    notebook.page.locator("p", has_text="Three different ids. Nothing").wait_for()
    assert "19151" in page.inner_text() and "10961" not in page.inner_text()
    notebook.run_cell(1)
    notebook.cell("859294c5")
    notebook.command("notebook:run-cell")
    notebook.page.get_by_text("10961").wait_for()

    quiz = notebook.cell("quiz-1")
    for count, words in enumerate(["The letters", "The words"], 1):
        quiz.locator("p", has_text="Question 1").dblclick()
        quiz.locator("summary", has_text=words).dblclick()
        assert quiz.inner_text().count("No.") == count and "Yes." not in quiz.inner_text()
    plain = notebook.cell("469cf1a7")  # a cell with no fold is still edited so
    plain.locator("p").first.dblclick()
    shows(plain, "**language model**")


def test_jupyter_does_not_ask_about_its_news(jupyterlab):
    assert jupyterlab.page.get_by_text("Jupyter news").count() == 0


def test_a_lesson_opens_where_it_was_left(open_file):
    name = LESSONS[14].name
    notebook = open_file(name, kernel=False)
    for id in ("choose_pair-exercise", "quiz-1"):
        notebook.cell(id).hover()
        notebook.page.mouse.wheel(0, -900)  # reading does not move the selection
        top = notebook.settle()
        notebook.page.evaluate("jupyterapp.shell.currentWidget.dispose()")
        open_file(name, kernel=False)
        assert (notebook.settle(), notebook.selected()) == (top, id)


@pytest.mark.opt_in("thorough")
def test_a_link_to_the_primer_opens_at_its_section(browser, lab):
    cells = nbformat.read(LESSONS[14], 4).cells
    notebook = Notebook(browser, *lab[:2], LESSONS[14].name)
    linking = next(c for c in cells if "primer.ipynb#Regular" in c.source and not tags(c))
    notebook.cell(linking.id).locator("a[href*='Regular-expressions']").first.click()
    notebook.wait_for_file("primer.ipynb")
    in_sight(notebook.page.get_by_role("heading", name="Regular expressions"))
    notebook.close()


def test_the_site_hides_each_answer_behind_one_click(browser, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "tokenlab", "export", "site", tmp_path, "--lesson=0"], check=True
    )
    page = browser.new_page(offline=True)
    page.goto((tmp_path / START).with_suffix(".html").as_uri())
    assert not any(told in page.inner_text("main") for told in ("19151", "Three different"))
    page.locator("summary", has_text="Show the answer").first.click()
    assert all(told in page.inner_text("main") for told in ("19151", "Three different"))
    assert "10961" not in page.inner_text("main")

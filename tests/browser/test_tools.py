"""The tools, worked by mouse and keyboard in JupyterLab."""

import re
import string
import subprocess
import sys

import nbformat
import pytest
from jupyter_driver import SCREEN, Notebook, in_sight, pair_as_colab_does, published, shows
from samples import HOSTILE, LESSONS


def run_tool(notebook, index):
    notebook.run_cell(index)
    cell = notebook.panel().locator(".jp-Cell.jp-mod-active")
    cell.locator("[data-lm-suppress-shortcuts].tokenlab-tool").wait_for()


@pytest.fixture(scope="module")
def colab_imports(tmp_path_factory):
    """Code that gives a kernel Colab's ipywidgets."""
    folder = tmp_path_factory.mktemp("colab")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder]
    subprocess.run([*install, "ipywidgets==7.7.1", "ipython_genutils"], check=True)
    pair_as_colab_does(folder)
    check = "import ipywidgets; assert ipywidgets.version_info[0] == 7"
    return f"import sys; sys.path.insert(0, {str(folder)!r}); {check}; import tokenlab"


on_colab_too = pytest.mark.parametrize(
    "open_tool",
    ["here", pytest.param("colab", marks=pytest.mark.opt_in("thorough"))],
    indirect=True,
)


@pytest.fixture
def open_tool(open_file, lab, request):
    folder = lab[2]
    opened = []
    on_colab = getattr(request, "param", "") == "colab"
    imports = request.getfixturevalue("colab_imports") if on_colab else "import tokenlab"

    def run(*calls):
        cells = [nbformat.v4.new_code_cell(f"{imports}\ntokenlab.{call}") for call in calls]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        name = re.sub(r"\W", "_", request.node.name) + ".ipynb"
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / name)
        notebook = open_file(name, screen={"width": 1280, "height": 900})
        opened.append(notebook)
        for index in range(len(cells)):
            run_tool(notebook, index)
        return notebook, notebook.page.locator(".jp-OutputArea")

    yield run
    (notebook,) = opened
    notebook.screenshot(f"{request.node.name}-light")
    if notebook.keeps_screenshots:
        notebook.switch_theme("Dark")
        notebook.screenshot(f"{request.node.name}-dark")
        notebook.switch_theme("Light")


def test_playground(open_tool):
    notebook, tool = open_tool("playground()")
    tool.locator("textarea").fill("")
    tool.locator("textarea").press_sequentially("cat cat")
    shows(tool, "␣cat8415")
    tool.get_by_label("Mark whitespace").uncheck()
    shows(tool, "cat4719 cat8415")
    tool.locator(".tl-texts select").select_option("A special token")
    tool.get_by_label("Allow special tokens").check()
    shows(tool, "<|endoftext|>100257")
    tool.get_by_role("button", name="Train a BPE").click()
    shows(tool.locator(".tl-heading").first, "trained on “The end.<|endoft…”")
    tool.get_by_label("Bytes", exact=True).check()
    tool.get_by_label("Mark whitespace").check()
    tool.locator("textarea").fill("שלום עולם 👩‍🔬 नमस्ते")
    shows(tool, "F0 9F")


def token(tool, cell, place):
    return tool.locator(".tl-cell").nth(cell).locator(".tl-token").nth(place)


def marked(tool):
    return tool.locator(".tl-marked code").all_text_contents()


def test_pointing_marks_the_same_stretch(open_tool):
    notebook, tool = open_tool("playground('gpt2', 'bert', 't5', text='Café unhappily 🦔')")
    tool.locator(".tl-token", has_text="##ily").hover()
    assert marked(tool) == ["ily", "##ily", "ily"]
    shows(tool.locator(".tl-status"), "BERT ##ily id 6588, bytes 23 23 69 6C 79")
    tool.locator(".tl-token", has_text="‹A6›").hover()
    assert marked(tool) == ["‹A6›", "[UNK]", "<unk>"]
    assert tool.locator("mark").all_text_contents() == ["🦔"]
    notebook.page.mouse.move(0, 0)
    assert marked(tool) == []


def test_a_tap_marks_right_to_left_text(open_tool):
    _, tool = open_tool("playground('characters', 'bert', text='ab שלום')")
    token(tool, 0, 4).tap()
    assert marked(tool) == ["ל", "##ל"]
    assert tool.locator("mark").all_text_contents() == ["ל"]
    lefts = [token(tool, 0, place).bounding_box()["x"] for place in range(7)]
    assert sorted(range(7), key=lefts.__getitem__) == [0, 1, 2, 6, 5, 4, 3]
    tool.locator(".tl-heading").first.tap()
    assert marked(tool) == []


@pytest.mark.opt_in("thorough")
def test_an_essay_can_be_read_to_its_end_and_edited(open_tool):
    essay = "''.join(f'This is sentence {n} of the essay. ' for n in range(900))"
    notebook, tool = open_tool(f"playground(text={essay})")
    keyboard = notebook.page.keyboard
    shows(tool.locator(".tl-row").first, "sentence 0 ")
    before = notebook.page.evaluate(CELLS)
    token(tool, 0, 0).click()
    keyboard.type("rmab1ddx")
    keyboard.press("End")
    for cell in range(3):
        shows(tool.locator(".tl-row").last.locator(".tl-cell").nth(cell), "99")
    assert tool.locator(".tl-token").count() < 2000  # of over 20,000
    assert notebook.page.evaluate(CELLS) == before

    tool.locator("textarea").click()
    for place, word in [("Home", "Start"), ("End", "Finish")]:
        keyboard.press(f"Control+{place}")
        keyboard.type(word)
        in_sight(tool.locator(".tl-text", has_text=word))


@pytest.mark.opt_in("thorough")
def test_an_essay_fits_a_slide_and_its_left_edge_takes_clicks(browser, lab):
    lesson = nbformat.read(LESSONS[0], 4)
    source = "import tokenlab; tokenlab.playground(text='A long essay. ' * 600)"
    lesson.cells = [nbformat.v4.new_code_cell(source)]
    nbformat.write(lesson, lab[2] / "slide.ipynb")
    notebook = Notebook(browser, *lab[:2], "slide.ipynb")
    notebook.run_cell(0)
    tool = notebook.page.locator(".tokenlab-tool")
    tool.get_by_role("button", name="Train a BPE").click()
    notebook.command("tokenlab-deck:start")
    tool.get_by_label("trained on").uncheck()
    box = tool.bounding_box()
    assert box["y"] >= 0 and box["y"] + box["height"] <= SCREEN["height"]
    notebook.close()


CELLS = "jupyterapp.shell.currentWidget.model.toJSON().cells.map(c => [c.cell_type, c.source])"


def test_tab_indents_and_can_be_undone(open_tool):
    notebook, tool = open_tool("playground('gpt2', text='')")
    box, keyboard = tool.locator("textarea"), notebook.page.keyboard
    box.click()
    for keys in ("def f():", "Enter", "Tab", "return 1"):
        (keyboard.type if " " in keys else keyboard.press)(keys)
    shows(tool, "⇥197return7783")

    box.fill("a\nbb\n<b\nd")
    for start, end in [
        (3, 6),
        (2, 8),
        (2, 7),
    ]:  # parts of two lines, and both with or without an end
        box.evaluate("(box, ends) => box.setSelectionRange(...ends)", [start, end])
        for key, tabs in [("Tab", 1), ("Tab", 2), ("Control+z", 1), ("Control+z", 0)]:
            keyboard.press(key)
            assert box.input_value() == "a\n{0}bb\n{0}<b\nd".format("\t" * tabs)
            shows(tool.locator(".tl-status"), f"{9 + 2 * tabs} characters")
    keyboard.press("Escape")
    keyboard.press("Tab")
    assert notebook.page.evaluate("document.activeElement.tagName") == "SELECT"


TOOLS = ["playground", "merge_stepper", "pattern_stepper", "language_explorer", "calculator"]
KEYS = [*string.ascii_lowercase, *string.digits, "Minus", "Escape", "Enter", "Space", "Backspace"]
KEYS += ["Delete", "Home", "End", "PageUp", "PageDown"]
KEYS += [f"Arrow{way}" for way in ("Up", "Down", "Left", "Right")]
# To JupyterLab, these convert, add, cut, delete, merge, move, split or run a cell.
COMMANDS = [*"rmaxdd", "Shift+M", "Control+Backspace", "Control+Shift+Minus", "Escape", "Escape"]
COMMANDS += ["Shift+Enter", "Control+Enter", "Alt+Enter", "Control+Shift+ArrowDown", "b"]
EVERY_KEY = [held + key for held in ("", "Shift+", "Control+", "Control+Shift+") for key in KEYS]
EVERY_KEY.remove("Shift+Escape")  # the way out
# Counts JupyterLab's commands, and stops keys from editing a text or opening a file chooser.
WATCH = """() => {
    const harm = (window.harm = []);
    const note = (_, { id }) => /^(notebook|kernelmenu|runmenu):/.test(id) && harm.push(id);
    const watching = new AbortController();
    const options = { capture: true, signal: watching.signal };
    jupyterapp.commands.commandExecuted.connect(note);
    addEventListener("beforeinput", (event) => event.preventDefault(), options);
    window.unwatch = () => watching.abort() || jupyterapp.commands.commandExecuted.disconnect(note);
}"""


@pytest.mark.parametrize(
    ("names", "keys"),
    [
        pytest.param(["merge_stepper"], COMMANDS, id="one tool"),
        pytest.param(TOOLS, EVERY_KEY, id="all", marks=pytest.mark.opt_in("thorough")),
    ],
)
def test_no_key_harms_the_notebook_wherever_a_tools_focus_is(open_tool, request, names, keys):
    notebook, _ = open_tool(*(f"{name}()" for name in names), "playground('bytes')")
    page, keyboard = notebook.page, notebook.page.keyboard
    cells, kinds = page.evaluate(CELLS), set()
    request.addfinalizer(lambda: page.evaluate("window.unwatch?.()"))

    def sweep(tool, place, keys):
        for key in keys:
            keyboard.press(key)
        state = f"tool => [harm, {CELLS}, tool.contains(document.activeElement)]"
        assert tool.evaluate(state) == [[], cells, True], place

    def keys_here():
        """Each kind of control gets all the keys once."""
        kind = page.evaluate(
            "(({tagName, type, className}) => tagName + type + className)(document.activeElement)"
        )
        is_new = kind not in kinds
        kinds.add(kind)
        return keys if is_new else "rm"

    for index, name in enumerate(names):
        notebook.select(index)
        tool = notebook.panel().locator(".jp-Cell").nth(index).locator(".tokenlab-tool")
        boxes = tool.locator("textarea").all()
        for box in boxes:
            box.fill("my essay")
        page.evaluate(WATCH)

        results = tool.locator(".tl-token, .tokenlab-view code").first
        corner = {"x": tool.bounding_box()["width"] - 2, "y": 2}
        clicks = [(results, {}), (tool, {"position": corner}), (results, {"button": "right"})]
        clicks += [(results, {"modifiers": ["Shift"]}), (results, {"click_count": 2})]
        clicks += [(slider, {}) for slider in tool.locator(".slider-container").all()]
        for target, how in clicks:
            notebook.select(index + 1)
            page.evaluate("jupyterapp.shell.currentWidget.content.mode = 'edit'")
            tool.scroll_into_view_if_needed()
            target.click(**how)
            sweep(tool, (name, how), keys_here())
        assert [box.input_value() for box in boxes] == ["my essay"] * len(boxes)

        tool.locator("textarea, input").first.click()
        for leave in ("Shift+Tab", "Tab"):
            start, visited = page.evaluate_handle("document.activeElement"), 0
            while not visited or not start.evaluate("start => start === document.activeElement"):
                keyboard.press("Escape")
                keyboard.press(leave)
                sweep(tool, (name, leave, visited), keys_here())
                visited += 1
                assert visited < 40
        for vanish in ("disabled = true", "style.display = 'none'", "remove()"):
            tool.locator(
                ":is(input, button, .widget-dropdown > select[id]):enabled:visible"
            ).last.focus()
            page.evaluate(f"document.activeElement.{vanish}; new Promise(requestAnimationFrame)")
            sweep(tool, (name, vanish), ["Shift+Tab", *"rm"])
        for box in boxes:  # keys in the menu may have chosen another text
            tool.locator(".tl-texts select").select_option("Yours: my essay")
            assert box.input_value() == "my essay"

        page.evaluate("unwatch()")
        keyboard.press("Escape")
        shows(tool.locator(".tl-way-out:visible"), "To leave this tool, press Shift+Esc")
        keyboard.press("Shift+Escape")
        keyboard.press("b")  # outside the tool, a command again
        page.wait_for_function(f"({CELLS}).length === {len(cells) + 1}")
        notebook.command("notebook:delete-cell")


def test_a_text_outlasts_presets_saving_a_restart_and_reopening(open_tool, open_file, lab):
    notebook, tool = open_tool("playground('gpt2')")
    page, box, menu = notebook.page, tool.locator("textarea"), tool.locator(".tl-texts select")
    path = page.evaluate("jupyterapp.shell.currentWidget.context.path")
    essay = "<b>An essay</b> on $x$\n\tin two lines"
    box.fill(essay)
    for preset, place in [("Numbers", box), ("Emoji", tool.locator(".tl-status"))]:
        menu.select_option(preset)
        box.press("End")
        box.press("7")
        edited = box.input_value()
        shows(tool.locator(".tl-text"), edited[-3:])
        place.click()
        with page.expect_response(lambda r: r.request.method == "PUT" and path in r.url):
            page.keyboard.press("ControlOrMeta+s")
        texts = nbformat.read(lab[2] / path, 4).cells[0].metadata.tokenlab_texts.texts
        assert (texts[0], texts[-1]) == (essay, edited)
    menu.select_option(index=8)
    assert box.input_value() == essay

    for stop in ("restartKernel()", "changeKernel({name: 'python3'})"):
        page.evaluate(
            f"async () => {{ await jupyterapp.shell.currentWidget.sessionContext.{stop} }}"
        )
        shows(tool.locator(".tl-stopped:visible"), "run the notebook's first code cell")
        assert not tool.locator(".tl-viewer").is_visible()
        notebook.screenshot("stopped")
        essay += "!"
        box.fill(essay)
        notebook.wait_for_file(path)
        run_tool(notebook, 0)
        shows(tool.locator(".tl-text").last, essay[-7:])
        assert box.input_value() == essay

    notebook.command("docmanager:save")
    page.evaluate("jupyterapp.shell.currentWidget.dispose()")
    open_file(path)
    shows(tool, essay)
    shows(tool, "a still picture. To use it, run the first")
    notebook.screenshot("reopened")
    run_tool(notebook, 0)
    shows(tool.locator(".tl-text").last, "lines!!")
    assert menu.locator("option").count() == 8 + 3

    page.locator(".jp-Cell .cm-content").fill("tokenlab.playground(text='another')")
    run_tool(notebook, 0)
    shows(menu, "Yours: <b>An essay")
    assert box.input_value() == "another"


def test_typed_text_stays_text(open_tool):
    notebook, tool = open_tool("playground('characters', 'gpt2')")
    tool.locator("textarea").fill(HOSTILE)
    shows(tool, '<img src=x onerror="alert(1)"> $x^2$ ‹U+001B›[31m ‹U+202E›abc')
    tool.get_by_role("button", name="Train a BPE").click()
    shows(tool.locator(".tl-heading").first, "trained on “<img src=x onerr…”")
    tool.locator("textarea").select_text()
    notebook.page.keyboard.press("Tab")
    assert tool.locator("textarea").input_value() == "\t" + HOSTILE
    assert tool.locator("img, mjx-container").count() == 0
    notebook.page.evaluate("document.execCommand('insertText', false, 'half \\ud83d')")
    shows(tool, "half \ufffd")


@on_colab_too
def test_merge_stepper(open_tool):
    notebook, tool = open_tool("merge_stepper()")
    tool.locator("textarea").fill("banana bandana")
    shows(tool, "Next merge: a + n")
    tool.get_by_role("button", name="Forward").click()
    shows(tool, "wins a tie of 2")
    tool.get_by_role("button", name="Back").click()
    shows(tool, "Merges so far: 0")
    tool.locator(".widget-play button").first.click()
    shows(tool, "No pair is left")
    for merges in (6, 5, 4, 3, 2):
        tool.get_by_role("button", name="Back").click()
        shows(tool, f"Merges so far: {merges}")
    tool.locator("textarea").fill(string.ascii_letters)  # it takes a minute to play
    shows(tool, "Merges so far: 0")
    for _ in range(2):
        tool.locator(".widget-play .fa-play").click()
        tool.locator(".widget-play .fa-pause").wait_for()
        tool.get_by_role("button", name="Back").click()
        tool.locator(".widget-play .fa-play").wait_for(timeout=20_000)


def test_pattern_stepper(open_tool):
    notebook, tool = open_tool("pattern_stepper()")
    forward = tool.get_by_role("button", name="Forward")
    tool.locator("textarea").fill("a 12345")
    shows(tool, "Pieces so far: 0. Next piece: a")
    forward.click()
    shows(tool, "✓ takes it8. one whitespace character")
    forward.click()
    shows(tool, "✓ takes it3. one to three digits")
    tool.get_by_role("button", name="Back").click()
    shows(tool, "Pieces so far: 1")

    tool.get_by_label("Pattern").select_option("GPT-2")
    shows(tool, "Pieces so far: 0")
    forward.click()
    shows(tool, "Next piece: ␣12345")
    tool.locator("textarea").fill("مرحبا 🦔")
    shows(tool, "Next piece: مرحبا")
    tool.locator(".widget-play button").first.click()
    shows(tool, "Pieces so far: 2. No text is left")

    tool.locator("textarea").fill(HOSTILE + "x" * 600)
    shows(tool, "first 500 characters")
    assert tool.locator("img, mjx-container").count() == 0
    assert tool.locator(".tokenlab-view").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_language_explorer(open_tool):
    notebook, tool = open_tool("language_explorer()")
    tool.get_by_label("Search").press_sequentially("arab")
    shows(tool.locator("table"), "Arabela")
    assert tool.get_by_label("Language").input_value() == "Arabela"
    tool.get_by_label("Language").select_option("Arabic, Standard")
    shows(tool, "2.72×")
    tool.get_by_label("Article").select_option("9")
    shows(tool, "␣exile")


@on_colab_too
def test_calculator(open_tool, tmp_path):
    notebook, tool = open_tool("calculator()")

    def upload(name, content):
        (tmp_path / name).write_bytes(content)
        with notebook.page.expect_file_chooser() as chooser:
            tool.get_by_role("button", name="Upload").click()
        chooser.value.set_files(tmp_path / name)

    upload("paper.pdf", b"%PDF-1.7")
    shows(tool, "this is a PDF file")
    upload("big.txt", b"a " * 6_000_000)
    shows(tool, "over the upload limit of 10 MB")
    for turn in range(2):
        upload("empty.txt", b"")
        shows(tool, "empty.txt: 0 characters")
        tool.locator("textarea").fill(f"typed {turn}")
        shows(tool, "Pasted text: 7 characters")
    for model, last in [("gpt-5-nano", "gpt-5-nano"), ("none", "gpt-5.5")] * 2:
        tool.get_by_label("Add model").select_option(model)
        shows(tool.locator("tbody tr").last, last)
    upload("<i>$a$ résumé.txt", (" word" * 10_000).encode("utf-16"))
    shows(tool, "<i>$a$ résumé.txt: 50,000 characters")
    shows(tool, "1,808 over 8,192")
    tool.get_by_label("Your USD per million: input").fill("700")
    notebook.page.keyboard.press("Tab")
    shows(tool, "$7.00")


def test_saved_tools_show_in_an_untrusted_lesson(open_file, lab):
    name = published(LESSONS[0], lab[2])
    notebook = open_file(name, kernel=False, screen={"width": 1280, "height": 7000})
    assert not notebook.page.evaluate("jupyterapp.shell.currentWidget.model.cells.get(1).trusted")
    still = notebook.page.locator(".jp-OutputArea", has_text="Playground")
    shows(still, "a still picture")
    colour = still.locator("code").first.evaluate("e => getComputedStyle(e).backgroundColor")
    assert colour == "rgb(191, 224, 245)"

import html
import re
from urllib.parse import unquote

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from samples import NOTEBOOKS

from tokenlab.cli import main
from tokenlab.teaching.editions.site import site_files
from tokenlab.workbook import source


def export(folder, *options):
    assert main(["export", "site", str(folder), *options]) == 0
    return {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.html")}


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())


def lesson(title, *cells):
    return new_notebook(cells=[new_markdown_cell(f"# {title}"), *cells])


def page_of(*cells):
    return site_files({"20_new.ipynb": lesson("20 · New", *cells)})["20_new.html"].decode()


def assert_links_lead_somewhere(pages):
    anchors = {
        name: list(map(html.unescape, re.findall(r' id="(.*?)"', page)))
        for name, page in pages.items()
    }
    for name, page in pages.items():
        for link in re.findall(r'<a [^>]*href="(?!http)(.*?)"', page):
            target, _, anchor = html.unescape(link).partition("#")
            found = anchors[target or name]
            assert not anchor or found.count(unquote(anchor)) == 1, (name, link)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return export(tmp_path_factory.mktemp("site"))


def test_the_site_is_whole_and_needs_no_network(site):
    assert set(site) == {"index.html", *(f"{path.stem}.html" for path in NOTEBOOKS)}
    assert_links_lead_somewhere(site)
    for pattern in ("<script", 'src="(?!data:)', '<link [^>]*href="http', r'<img(?! alt="\w)'):
        assert not [name for name, page in site.items() if re.search(pattern, page)], pattern
    assert "still picture. It is live in JupyterLab" in site["02_bpe_merges.html"]


def test_the_front_page_shows_real_tokens_and_every_lesson_once(site):
    assert "Token3404 izers12509" in words(site["index.html"])
    cards = re.findall(r'<li><a href="(.*?)"', site["index.html"])
    assert sorted(cards) == sorted(set(site) - {"index.html"})


def test_the_map_follows_lesson_00_and_misses_no_lesson():
    rows = "| A | B |\n|--|--|\n| [02](02_b.ipynb) | Why `b`? |\n| 09 Left out | Why? |"
    lessons = {
        "00_start.ipynb": lesson(
            "00 · Start", new_markdown_cell(f"## The map: one\n\nHi.\n{rows}")
        ),
        "01_a.ipynb": lesson("01 · A\n\n**Why a?**"),
        "02_b.ipynb": lesson("02 · B"),
    }
    front = words(site_files(lessons)["index.html"].decode())
    assert "OneHi. 00 Start 02 B Why b? Also in the course 01 A Why a?" in front


def test_the_front_page_offers_the_paths_only_if_it_has_their_lessons():
    paths = new_markdown_cell("## Choose a path\n\n- Short: [01](01_a.ipynb)")
    start = {"00_start.ipynb": lesson("00 · Start", paths)}
    whole = site_files(start | {"01_a.ipynb": lesson("01 · A")})["index.html"].decode()
    assert 'Short: <a href="01_a.html">01</a>' in whole
    assert "Choose a path" not in site_files(start)["index.html"].decode()


@pytest.mark.parametrize(
    ("options", "has_tokens"),
    [
        (["--lesson", "3"], False),
        (["--lesson", "0", "--lesson", "9", "--no-solutions", "--no-hints"], True),
        (["--lesson", "0", "--lesson", "5", "--lesson", "primer", "--no-outputs"], False),
    ],
)
def test_a_part_of_the_course_is_a_whole_site(options, has_tokens, tmp_path):
    pages = export(tmp_path, *options)
    assert len(pages.keys() - {"primer.html", "glossary.html"}) == 1 + sum(
        map(str.isdigit, options)
    )
    assert_links_lead_somewhere(pages)
    assert ('class="specimen"' in pages["index.html"]) == has_tokens
    everything = "".join(pages.values())
    for sign in ('class="output', "has already been run"):
        assert (sign in everything) == ("--no-outputs" not in options)


def test_no_result_blames_the_reader_for_unsolved_exercises(site):
    waiting = r": not attempted|[Ss]olve (step|exercise)s? \d|passed 0 of|open the folded cell"
    for name, page in site.items():
        without_code = re.sub(r'(?s)<div class="code">.*?</div>', "", page)
        assert not re.search(waiting, words(without_code)), name
    assert "depends on your own answers" in site["14_build_your_own.html"]
    assert "utf8_length: not yet" in site["00_start_here.html"]  # this one is the lesson's example


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("Look. Now run the next cell.", "Look. In JupyterLab: Now run the next cell."),
        ("- Press **Forward**.", "In JupyterLab: Press Forward."),
        ("Then run the next cell, and click it.", "Then click it."),
        ("A run of spaces is one token.", "A run of spaces is one token."),
    ],
)
def test_an_instruction_says_where_it_can_be_followed(source, shown):
    body = page_of(new_markdown_cell(source)).rpartition("</header>")[2].partition("<footer>")[0]
    assert words(body) == shown


def test_the_optional_part_is_folded_between_its_opening_and_the_reading_list():
    texts = ["Main.", "## Going deeper\n\nOptional.", "### More", "Deep.", "## Further reading"]
    page = page_of(*map(new_markdown_cell, texts))
    before, fold, after = re.split(r'(?s)<details class="deeper">(.*?)</details>', page)
    assert words(before).endswith("Main. Going deeper Optional.")
    assert words(fold) == "Open the optional part More Deep."
    assert words(after).startswith("Further reading")
    assert 'class="deeper"' not in page_of(*map(new_markdown_cell, texts[:2]))
    assert 'class="deeper"' not in page_of(*map(new_markdown_cell, texts[2:]))


def test_text_stays_text_and_each_section_has_its_own_anchor():
    heading = '## The "`<s>`" & co'
    printed = new_output("stream", text="<script>alert(1)</script>")
    page = page_of(
        new_markdown_cell(f"{heading}\n\n{heading}"),
        new_code_cell("print('<s>')", outputs=[printed, new_output("stream", text="")]),
    )
    assert "<s>" not in page and "<script>" not in page
    assert "<script>alert(1)</script>" in words(page)
    assert len(set(re.findall('href="#The.*?"', page))) == 2
    assert_links_lead_somewhere({"20_new.html": page, "index.html": ' id="run" id="lessons"'})


def test_the_front_page_links_to_the_repository_that_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("TOKENLAB_REPOSITORY", "https://example.org/course")
    assert 'href="https://example.org/course"' in export(tmp_path, "--lesson", "1")["index.html"]


def test_a_saved_error_is_named_and_nothing_is_written(tmp_path, monkeypatch, capsys):
    error = new_output("error", ename="NameError", evalue="no gpt5", traceback=[])
    cell = new_code_cell("show(gpt5)\nprint()", execution_count=7, outputs=[error])
    nbformat.write(lesson("20 · New", cell), tmp_path / "20_new.ipynb")
    monkeypatch.setattr(source, "lessons_folder", lambda: tmp_path)
    assert main(["export", "site", str(tmp_path / "site")]) == 2
    message = capsys.readouterr().err
    assert all(part in message for part in ("20_new.ipynb", "show(gpt5)", "NameError"))
    assert not (tmp_path / "site").exists()
    assert "20_new.html" in export(tmp_path / "site", "--no-outputs")

"""What the project's own files promise: declared packages, the layout, the recipes."""

import ast
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.version import Version
from samples import NOTEBOOKS, PROJECT
from traitlets.config.loader import PyFileConfigLoader

import wheel_version
from tokenlab.workbook.updating import read_lesson

SETTINGS = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = SETTINGS["optional-dependencies"]
IMPORTED_AS = {"ipython": "IPython", "pyyaml": "yaml"}


def names(requirements):
    return {re.match(r"[\w-]*", line)[0].lower().replace("-", "_") for line in requirements}


def imported(folder):
    sources = [path.read_text("utf-8") for path in (PROJECT / folder).rglob("*.py")]
    for path in NOTEBOOKS if folder == "notebooks" else []:
        sources += [c.source for c in read_lesson(path).cells if c.cell_type == "code"]
    modules = set()
    for node in (node for source in sources for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.Import):
            modules.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            modules.add(node.module)
    return {module.partition(".")[0] for module in modules} - sys.stdlib_module_names


@pytest.mark.parametrize(
    ("folder", "extras"), [("tokenlab", []), ("notebooks", []), ("scripts", list(EXTRAS))]
)
def test_every_imported_package_is_declared(folder, extras):
    declared = names(sum((EXTRAS[extra] for extra in extras), SETTINGS["dependencies"]))
    declared |= {re.sub(r"_v\d+$", "", name) for name in declared}  # imported without the suffix
    declared |= {IMPORTED_AS[name] for name in declared if name in IMPORTED_AS}
    beside = {path.stem for path in (PROJECT / folder).iterdir()} - {"tokenlab"}
    assert imported(folder) - declared - beside == {"tokenlab"}


@pytest.mark.parametrize(
    ("pins", "declared"),
    [
        ("requirements.txt", SETTINGS["dependencies"] + EXTRAS["test"]),
        ("requirements-dev.txt", EXTRAS["dev"]),
    ],
)
def test_every_declared_package_is_pinned(pins, declared):
    assert names(declared) <= names((PROJECT / pins).read_text("utf-8").splitlines())


@pytest.mark.opt_in("platforms")
@pytest.mark.parametrize(
    ("tag", "system", "machine"),
    [
        ("macosx_13_0_x86_64", "darwin", "x86_64"),
        ("macosx_14_0_arm64", "darwin", "arm64"),
        ("win_amd64", "win32", "AMD64"),
    ],
)
@pytest.mark.parametrize("python", ["3.11.9", "3.13.1"])
def test_every_pin_has_a_wheel_for_each_laptop(tag, system, machine, python, tmp_path):
    laptop = {
        "sys_platform": system,
        "os_name": "nt" if system == "win32" else "posix",
        "platform_machine": machine,
        "python_full_version": python,
    }
    lines = (PROJECT / "requirements.txt").read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if "==" in line]
    wanted = [f"{p.name}{p.specifier}" for p in pins if not p.marker or p.marker.evaluate(laptop)]
    options = f"--dry-run --no-deps --only-binary :all: --platform {tag} --python-version {python}"
    command = [sys.executable, "-m", "pip", "install", "-q", "--target", tmp_path]
    subprocess.run([*command, *options.split(), *wanted], check=True)


LAYERS = [
    "cli __main__",
    "teaching",
    "workbook",
    "exercises",
    "checking",
    "widgets views plots",
    "transformer addition smollm recording cost prices languages words",
    "tokenizing bpe patterns corpora files data _support",
]


def test_imports_point_down_the_layout():
    depth = {name: place for place, names in enumerate(LAYERS) for name in names.split()}
    for path in set((PROJECT / "tokenlab").rglob("*.py")) - {PROJECT / "tokenlab/__init__.py"}:
        own = depth[path.relative_to(PROJECT / "tokenlab").parts[0].removesuffix(".py")]
        used = re.findall(r"(?m)^ *(?:from|import) tokenlab\.(\w+)", path.read_text("utf-8"))
        assert [name for name in used if depth[name] < own] == [], path


@pytest.mark.parametrize("given", [{}, {"TOKENLAB_CERTIFICATE": "a.pem", "TOKENLAB_KEY": "a.key"}])
def test_the_hub_leaves_this_machine_only_with_a_certificate(given, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "learners.txt").touch()
    for name, value in (given | {"TOKENLAB_DATA": "data"}).items():
        monkeypatch.setenv(name, value)
    config = PyFileConfigLoader("jupyterhub_config.py", str(PROJECT / "deploy")).load_config()
    assert config.JupyterHub.bind_url == ("https://:8000" if given else "http://127.0.0.1:8000")


def test_a_wheel_with_another_lesson_has_another_version(tmp_path, monkeypatch):
    for name in ("tokenlab/__init__.py", "notebooks/primer.ipynb"):
        (tmp_path / name).parent.mkdir()
        shutil.copy(PROJECT / name, tmp_path / name)
    monkeypatch.setattr(wheel_version, "PROJECT", tmp_path)
    first = Version(wheel_version.wheel_version())
    (tmp_path / "notebooks/primer.ipynb").write_text("edited")
    assert Version("0.1.0") < first != Version(wheel_version.wheel_version())


def test_the_names_that_saved_lessons_use_are_where_they_were():
    from tokenlab import addition
    from tokenlab.data.cache import fetch
    from tokenlab.exercises.challenge import training_texts
    from tokenlab.exercises.lessons import lesson14
    from tokenlab.tokenizing.tiktoken_adapter import tiktoken_encoding

    assert all(map(callable, [fetch, training_texts, lesson14.check, tiktoken_encoding]))
    assert addition.transformer.WIDTH == 48

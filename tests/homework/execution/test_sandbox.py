"""A submission can use only its own files, and gets the same environment on every run."""

import os
import socket

import pytest

from cardkit import homework
from cardkit.homework._execution import worker_process
from tests.homework.execution.helpers import HAND_AND_DECK_TESTS, replace_ace_score
from tests.homework.helpers import (
    CARD_ONLY,
    HW8_SOLUTION,
    edit_source,
    get_failures,
    grade_source,
    write_files,
)

pytestmark = pytest.mark.usefixtures("real_startup")

FORBIDDEN_STATEMENTS = [
    "open(FILE, 'w')",
    "open(FILE, 'r+').write('changed')",
    "open(FILE).read()",
    "open(os.path.relpath(FILE)).read()",
    "open(DIRECTORY + '/new.txt', 'x')",
    "os.open(FILE, os.O_RDONLY | os.O_TRUNC)",
    "os.remove(FILE)",
    "os.rename(FILE, 'own.txt')",
    "open('own.txt', 'w').close(); os.replace('own.txt', FILE)",
    "os.truncate(FILE, 0)",
    "os.chmod(FILE, 0)",
    "os.mkdir(DIRECTORY + '/new')",
    "os.listdir(DIRECTORY)",
    "os.chdir(DIRECTORY)",
    "os.link(FILE, 'link')",
    "os.symlink(FILE, 'link')",
    "shutil.rmtree(DIRECTORY)",
    "shutil.copy(FILE, '.')",
    "sqlite3.connect(DIRECTORY + '/new.db')",
    "open(LIBRARY + '/installed.py', 'w')",
    "shutil.rmtree(LIBRARY)",
    "subprocess.run([sys.executable, '-c', ''])",
    "os.system('exit')",
    "os.system('clear; exit')",
    "multiprocessing.get_context('spawn').Process().start()",
    "interpreters.create()",
    "socket.socket()",
    "socket.create_connection(('127.0.0.1', PORT))",
]


def test_submission_cannot_use_other_files_processes_or_sockets(tmp_path, monkeypatch):
    library = tmp_path / "library"
    files = {tmp_path / "teacher/marks.txt": "original", library / "installed.py": "version = 1"}
    write_files(tmp_path, {str(path): text for path, text in files.items()})
    # This simulates an installed library, and a .pth file that adds the teacher's directory.
    bootstrap_source = f"import sys; sys.path += {[str(library), str(tmp_path)]!r}"
    monkeypatch.setattr(
        worker_process, "_BOOTSTRAP_SOURCE", bootstrap_source + worker_process._BOOTSTRAP_SOURCE
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        preamble = (
            "import multiprocessing, os, shutil, socket, sqlite3, subprocess, sys\n"
            "import installed, tempfile, typing_extensions; from concurrent import interpreters\n"
            f"DIRECTORY = {str(tmp_path / 'teacher')!r}; FILE = DIRECTORY + '/marks.txt'\n"
            f"LIBRARY, PORT = {str(library)!r}, {listener.getsockname()[1]}\n"
            "with tempfile.TemporaryDirectory() as directory: open(directory + '/a', 'w').close()\n"
            "def is_allowed(statement):\n"
            "    try: exec(statement)\n"
            "    except PermissionError: return False\n"
            "    return True\n"
            f"def find_allowed(): return list(filter(is_allowed, {FORBIDDEN_STATEMENTS!r}))\n"
            "open(FILE, 'w')\n"
        )
        source = replace_ace_score("return ['allowed:', *find_allowed()]")
        source = edit_source('return self._value == "A"', "os.remove(FILE)", source=source)
        marks = grade_source(tmp_path / "ann", preamble + source)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    failures = get_failures(marks)
    assert list(failures) == ["Card.blackjack_score", "Card.is_ace", *HAND_AND_DECK_TESTS]
    assert "got ['allowed:']" in failures["Card.blackjack_score"]
    assert "may use only its own files" in failures["Card.is_ace"]
    assert marks.note.count("statement failed") == 1
    assert marks.note.endswith("line 11: open(FILE, 'w'))")
    final_paths = [*(tmp_path / "teacher").iterdir(), *library.iterdir()]
    assert {path: path.read_text("utf-8") for path in final_paths} == files


def test_submission_cannot_read_a_classmates_files(tmp_path):
    preamble = "import ann\nopen('ann.py')\nopen('marks.csv')\n"
    files = {"ann.py": HW8_SOLUTION, "bo.py": preamble + CARD_ONLY, "marks.csv": "ann,100"}
    ann, bo = homework.grade(write_files(tmp_path, files))
    assert (ann.score, bo.score, bo.note.count("statement failed")) == (100, 30, 3)


def test_submission_runs_on_a_temporary_copy_of_its_files(tmp_path, temp_directory):
    # In a student's own directory, their module shadows the standard library's.
    write_files(tmp_path, {"statistics.py": CARD_ONLY, "data/log.txt": "old"})
    source = (
        "from statistics import Card\nclass Hand: ...\n"
        "assert open('data/log.txt').read().startswith('old')\n"
        "open('data/log.txt', 'a').write('new')\n"
        "__import__('tempfile').mkdtemp()\n"
    )
    marks = grade_source(tmp_path, source)
    assert (marks.score, marks.note) == (30, "consists of hw8.py, statistics.py")
    assert sorted(os.listdir(tmp_path)) == ["data", "hw8.py", "statistics.py"]
    assert (tmp_path / "data/log.txt").read_text("utf-8") == "old"
    assert os.listdir(temp_directory) == []


def test_worker_gets_no_variable_or_import_path_from_the_teacher(tmp_path, monkeypatch):
    write_files(tmp_path, {"teacher/solution.py": HW8_SOLUTION})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "teacher"))
    monkeypatch.setenv("COURSE_SETTING", "private")
    monkeypatch.setenv("DYLD_LIBRARY_PATH", "private")
    monkeypatch.setenv("PYTHON_LAZY_IMPORTS", "all")
    preamble = "import os, solution\nimport os\nassert 'private' not in os.environ.values()\n"
    marks = grade_source(tmp_path / "ann", preamble + CARD_ONLY)
    assert marks.note == (
        "statement failed: raised ModuleNotFoundError: No module named 'solution' "
        "(hw8.py, line 1: import os, solution)"
    )


def test_clearing_the_screen_does_nothing(tmp_path):
    preamble = (
        "import os, subprocess\n"
        "assert os.system('cls' if os.name == 'nt' else 'clear') == 0\n"
        "os.system('cls||clear')\n"
        "os.system('chcp 65001')\n"
        "assert subprocess.run(['clear'], check=True).returncode == 0\n"
        "subprocess.call('cls', shell=True)\n"
        "subprocess.check_call(['tput', 'clear'])\n"
    )
    marks = grade_source(tmp_path, preamble + CARD_ONLY)
    assert (marks.score, marks.note) == (30, "")


def test_random_values_are_the_same_on_every_run(tmp_path, monkeypatch):
    source = replace_ace_score(
        "random.seed(); return [hash('ace'), random.random(), random.Random().random(), "
        "random.SystemRandom().randrange(10**9), object()]"
    )
    first_marks = grade_source(tmp_path, source)
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    assert grade_source(tmp_path, source) == first_marks
    assert "expected 1, got [" in get_failures(first_marks)["Card.blackjack_score"]

"""What a teacher has edited or added in the output folder is never lost."""

import pytest

from polycop.diagnostics import Mistake
from polycop.exams import folders
from polycop.exams.records import ExamRecord, Variant
from polycop.pipeline.publish import write_into


def run(*codes):
    record = ExamRecord(1, "test", 1, tuple(Variant(1, code, (), code) for code in codes))
    files = {f"keys/{code}.pdf": code.encode() for code in codes}
    return files | {"answers.csv": repr(codes).encode(), "record.json": record.encoded()}, record


def write(folder, *codes):
    files, record = run(*codes)
    return list(folders.write({folder: files}, record))


def holding(folder, data):
    found = (path for path in folder.rglob("*") if path.is_file() and path.read_bytes() == data)
    return sorted(path.relative_to(folder).as_posix() for path in found)


@pytest.mark.parametrize("name", ["answers.csv", "keys/A.pdf", "record.json"])
def test_an_edited_file_stays_until_it_is_in_the_way_and_is_then_moved(tmp_path, name):
    write(tmp_path, "A")
    (tmp_path / name).write_bytes(b"marks")
    for _ in range(2):
        assert (write(tmp_path, "A"), holding(tmp_path, b"marks")) == ([], [name])
    assert name in write(tmp_path, "B")[0]
    (tmp_path / "answers.csv").write_bytes(b"marks")
    write(tmp_path, "C")
    assert holding(tmp_path, b"marks") == [f"earlier/files-1/{name}", "earlier/files-2/answers.csv"]
    assert [path.name for path in (tmp_path / "keys").iterdir()] == ["C.pdf"]


def test_more_papers_leave_no_trace_and_touch_no_added_file(tmp_path):
    write(tmp_path, "A")
    (tmp_path / "keys/notes.txt").write_bytes(b"notes")
    assert write(tmp_path, "A", "B") == []
    assert not (tmp_path / "earlier").exists()
    write(tmp_path, "C")
    assert holding(tmp_path, b"notes") == ["keys/notes.txt"]


def test_the_files_of_the_first_release_are_all_kept(tmp_path):
    files, record = run("A")
    write_into(tmp_path / "en", files)
    write(tmp_path / "en", "B")
    assert all(holding(tmp_path, data) for data in files.values())
    assert record.variants[0] in folders.known_variants([tmp_path], tmp_path / "none")


def test_a_file_of_the_users_own_stops_the_run_before_any_language_is_written(tmp_path):
    (tmp_path / "fr").mkdir()
    (tmp_path / "fr/answers.csv").write_bytes(b"mine")
    files, record = run("A")
    with pytest.raises(Mistake, match="will not overwrite"):
        list(folders.write({tmp_path / "en": files, tmp_path / "fr": files}, record))
    assert [path.name for path in sorted(tmp_path.rglob("*"))] == ["fr", "answers.csv"]


def test_a_code_is_remembered_across_output_folders_and_languages(exams):
    def code(*options):
        done = exams.project.run("exam", exams.path, "--variants=1", *options)
        assert done.returncode == 0, done.stderr
        return next((exams.project.root / options[-1]).glob("*/keys/*")).name

    first = code("--lang=en", "--out", "monday")
    exams.project.replace(exams.path, "1.5", "2")
    assert code("--lang=fr", "--out", "tuesday") != first


def test_the_register_lists_variants_in_order(tmp_path):
    register = tmp_path / ".exam.codes"
    for numbers in (range(20, 10, -1), range(1, 11)):
        variants = tuple(Variant(number, f"{number:03}-BCD", ()) for number in numbers)
        folders.register_codes(register, ExamRecord(1, "exam", 1, variants))
    assert [one.number for one in folders.known_variants([], register)] == list(range(1, 21))

import gzip
import os
from pathlib import Path

import pytest

from wekaseco.formats.tables.by_name import dataset_name, table_files
from wekaseco.support.errors import DataError, OptionError, WekasecoWarning
from wekaseco.support.files import check_writable, read_text, write_whole
from wekaseco.support.memory import memory_limit

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, modes and pipes")


def saved(folder, data):
    (folder / "file").write_bytes(data)
    return folder / "file"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_unicode_is_detected(tmp_path, encoding, pack):
    assert read_text(saved(tmp_path, pack("crème, 茶\r\n".encode(encoding)))) == "crème, 茶\r\n"


def test_other_encodings_are_assumed_aloud_or_given(tmp_path):
    with pytest.warns(WekasecoWarning, match="Windows-1252"):
        assert read_text(saved(tmp_path, "5 € thé".encode("cp1252"))) == "5 € thé"
    assert read_text(saved(tmp_path, "чай".encode("cp1251")), "cp1251") == "чай"
    with pytest.raises(OptionError, match="not a known encoding"):
        read_text(tmp_path / "file", "runes")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("thé\ncafé\r\n".encode() + b"\xe9\n", "line 3: the byte 0xE9 is not valid UTF-8"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "binary"),
        (b"a\n" * 5000 + b"\0", "line 5001: a zero byte"),
        (b"PK\x03\x04", "zip archive"),
        (gzip.compress(b"some text")[:-5], "cut short"),
    ],
    ids=["stray byte", "picture", "late zero", "zip", "cut gzip"],
)
def test_what_is_not_text_is_refused(tmp_path, data, message):
    with pytest.raises(DataError, match=message):
        read_text(saved(tmp_path, data))


def test_bad_paths_are_named(tmp_path):
    with pytest.raises(DataError, match="absent: there is no such file"):
        read_text(tmp_path / "absent")
    with pytest.raises(DataError, match="is a folder"):
        read_text(tmp_path)
    with pytest.raises(DataError, match="is a folder"):
        check_writable(tmp_path)
    with pytest.raises(DataError, match="there is no folder"):
        write_whole(tmp_path / "absent" / "out", "text")
    check_writable(tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_unzipping_stops_at_the_limit(tmp_path, monkeypatch):
    monkeypatch.setenv("WEKASECO_MAX_MEMORY", "1.5M")
    assert memory_limit() == 1_572_864
    path = saved(tmp_path, gzip.compress(b"0" * 10**6))
    with pytest.raises(DataError, match=r"limit of 1\.5M.*WEKASECO_MAX_MEMORY"):
        read_text(path)
    assert len(read_text(path, max_bytes=10**7)) == 10**6
    monkeypatch.setenv("WEKASECO_MAX_MEMORY", "plenty")
    with pytest.raises(OptionError, match="500M"):
        memory_limit()


def test_gzip_output_has_no_timestamp(tmp_path):
    write_whole(tmp_path / "out.gz", ["th", "é"])
    data = (tmp_path / "out.gz").read_bytes()
    assert (gzip.decompress(data).decode(), data[4:8]) == ("thé", bytes(4))


@pytest.mark.parametrize(("error", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (OSError, DataError)])
def test_a_failed_write_leaves_the_old_file_alone(tmp_path, error, raised):
    def parts():
        yield "new"
        raise error

    path = saved(tmp_path, b"old")
    with pytest.raises(raised):
        write_whole(path, parts())
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


@posix_only
def test_links_permissions_and_pipes_survive(tmp_path):
    path = saved(tmp_path, b"old")
    path.chmod(0o640)
    (tmp_path / "link").symlink_to(path)
    write_whole(tmp_path / "link", b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o640)
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(tmp_path / "pipe", "piped")
        assert reader.read() == b"piped"


def test_a_folder_gives_its_tables(tmp_path):
    with pytest.raises(DataError, match=r"holds no \.arff"):
        table_files([tmp_path])
    with pytest.raises(DataError, match="no such file or folder"):
        table_files([tmp_path / "absent"])
    for name in ("colic.ORIG.arff.gz", "b.ARFF", ".hidden.arff", "notes.md"):
        (tmp_path / name).touch()
    assert [dataset_name(path) for path in table_files([tmp_path])] == ["b", "colic.ORIG"]
    assert table_files([str(tmp_path / "notes.md")]) == [Path(tmp_path, "notes.md")]

import codecs
import gzip
import os
import random
from pathlib import Path

import pytest

from wekaseco.formats.tables.by_name import dataset_name, table_files
from wekaseco.support.errors import DataError, OptionError, WekasecoWarning
from wekaseco.support.files import check_writable, read_text, write_whole
from wekaseco.support.memory import MemoryLimit

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, modes and pipes")


def saved(folder, data):
    (folder / "file").write_bytes(data)
    return folder / "file"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_unicode_is_detected(tmp_path, encoding, pack):
    assert read_text(saved(tmp_path, pack("crème, 茶\r\n".encode(encoding)))) == "crème, 茶\r\n"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_unicode_is_never_taken_for_anything_else(tmp_path, encoding, line_end):
    """Such tables look like no language, and charset-normalizer's own choice misreads some."""
    draw = random.Random(1)
    for words in ("✓ ½ → 😀 µ", "чай да 43", "茶 はい 7", "Straße €5 °C", "1 2.5 ?"):
        for rows in (1, 2, 3, 40):
            lines = [",".join(draw.choices(words.split(), k=3)) for _ in range(rows)]
            text = line_end.join([draw.choice(["name,x,c", "% encoding: cp1252"]), *lines, ""])
            assert read_text(saved(tmp_path, text.encode(encoding))) == text


@pytest.mark.parametrize(
    ("text", "encoding", "name"),
    [
        ("5 € thé", "cp1252", "Windows-1252"),
        ("name,x,c\nµ,92,µ\n", "cp1252", "Windows-1252"),
        ("thé,\x81\n", "latin-1", "Latin-1"),
    ],
)
def test_a_western_encoding_is_assumed_aloud(tmp_path, text, encoding, name):
    with pytest.warns(WekasecoWarning, match=f"read as {name}.*--encoding"):
        assert read_text(saved(tmp_path, text.encode(encoding))) == text


def test_a_stray_byte_is_never_silent(tmp_path):
    path = saved(tmp_path, "thé\ncafé\r\n".encode() + b"\xe9\n")
    with pytest.warns(WekasecoWarning, match="line 3: the byte 0xE9 is not valid UTF-8; so .* Windows-1252"):
        read_text(path)
    with pytest.raises(DataError, match="line 3: the byte 0xE9 is not valid UTF-8"):
        read_text(path, "utf-8")
    with pytest.raises(DataError, match="line 3: the byte 0xE9 is not valid UTF-8"):
        read_text(saved(tmp_path, codecs.BOM_UTF8 + path.read_bytes()))


def test_any_other_encoding_can_be_given(tmp_path):
    assert read_text(saved(tmp_path, "чай".encode("cp1251")), "cp1251") == "чай"
    with pytest.raises(OptionError, match="not a known encoding"):
        read_text(tmp_path / "file", "runes")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "binary"),
        (b"a\n" * 5000 + b"\0", "line 5001: a zero byte"),
        (b"PK\x03\x04", "zip archive"),
        (gzip.compress(b"some text")[:-5], "cut short"),
    ],
    ids=["picture", "late zero", "zip", "cut gzip"],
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
    assert MemoryLimit().bytes == 1_572_864
    path = saved(tmp_path, gzip.compress(b"0" * 10**6))
    with pytest.raises(DataError, match=r"limit of 1\.5M.*WEKASECO_MAX_MEMORY"):
        read_text(path)
    assert len(read_text(path, max_bytes=10**7)) == 10**6
    monkeypatch.setenv("WEKASECO_MAX_MEMORY", "plenty")
    with pytest.raises(OptionError, match="500M"):
        MemoryLimit()


@posix_only
def test_the_limit_is_half_of_the_memory(monkeypatch):
    monkeypatch.delenv("WEKASECO_MAX_MEMORY", raising=False)
    assert MemoryLimit().bytes == os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2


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

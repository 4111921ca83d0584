import gzip
import io
import tarfile
import zipfile

from expertise.readers import limits
from expertise.readers.files import read_paths
from expertise.records import Person

ROSTER = b"name\nAna\n"


def zipped(**members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def outcomes(items):
    return [item.name if isinstance(item, Person) else item.cause for item in items]


def test_a_folder_of_archives_is_opened_and_one_bad_file_stops_nothing(samples, tmp_path):
    cv = zipped(**{"curriculo.xml": (samples / "lattes.xml").read_bytes()})
    (tmp_path / "all.zip").write_bytes(zipped(**{"1.zip": cv, "2.zip": cv[:200], "__MACOSX/._1.zip": b"x"}))
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/.DS_Store").write_bytes(b"\0")
    with tarfile.open(tmp_path / "inner/staff.tgz", "w:gz") as archive:
        archive.add(samples / "roster.csv", "roster.csv")
    found = [
        (source.name.removeprefix(f"{tmp_path}/"), outcomes(source.items)[0][:22]) for source in read_paths([tmp_path])
    ]
    assert found == [
        ("all.zip/1.zip/curriculo.xml", "Ana Beatriz do Prado"),
        ("all.zip/2.zip", "the archive is damaged"),
        ("inner/staff.tgz/roster.csv", "Ana Beatriz Prado"),
    ]


def test_nesting_is_limited(read):
    data = ROSTER
    for _ in range(limits.NESTING):
        data = zipped(inner=data)
    assert outcomes(read(data)) == ["Ana"]
    assert outcomes(read(zipped(inner=data))) == ["it holds archives nested more than 4 deep"]


def test_an_archive_that_unpacks_to_far_too_much_is_refused(read):
    padding = b" " * 40 * limits.MEGABYTE
    for bomb in (zipped(big=padding), gzip.compress(b'{"name": "Ana"' + padding)):
        assert outcomes(read(bomb)) == ["it unpacks to more than 32 MB, the limit for a file of its size"]


def test_a_gzip_that_was_cut_short_says_so(read):
    assert "cut short" in read(gzip.compress(ROSTER * 100)[:-12])[0].cause

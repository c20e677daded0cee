import pytest

from pencilpit import spreadsheet
from pencilpit.cli.organising.roster_file import read_roster
from pencilpit_client import PencilpitError

NAMES = ["Zoë One", "Pupil Two"]
SHEETS = {
    "a list": "Zoë One\n\n  Pupil\N{NO-BREAK SPACE} Two".encode(),
    "old Mac lines": "Zoë One\rPupil Two\r".encode(),
    "Excel's CSV UTF-8": "\ufeffID,Name\r\n1,Zoë One\r\n2,Pupil Two\r\n,\r\n".encode(),
    "Excel's CSV": "Student name;Mark\r\nZoë One;1,5\r\nPupil Two;2,5\r\n".encode("cp1252"),
    "Excel's Unicode text": "Email\tNAME\r\nz@x\tZoë One\r\np@x\tPupil Two\r\n".encode("utf-16"),
    "a separator line": "sep=;\nid;name\n1;Zoë One\n2;Pupil Two".encode(),
    "a title": 'Class 4,,\n,,\nLast name,First name,Id\nOne,Zoë,1\n"Two", "Pupil",2\n'.encode(),
    "a mark book": "Student,Quiz\n Points Possible,9\nZoë One,1\nPupil Two,2\nTotal:,3\n".encode(),
    "a pasted block": "```text\nZoë One\nPupil Two\n```\n".encode(),
    "empty columns": ",Zoë One,\n,Pupil Two,\n".encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(content, column=None):
        file = tmp_path / "class.csv"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_roster(file, column)

    return read


@pytest.mark.parametrize("kind", SHEETS)
def test_a_roster_is_read_however_it_was_saved(read, kind):
    assert read(SHEETS[kind]) == NAMES


@pytest.mark.parametrize("heading", ["", "Name\n"])
@pytest.mark.parametrize("form", ["{}\n{}\n", '"{}"\n"{}"\n'])
def test_a_comma_may_be_part_of_a_name(read, heading, form):
    names = ["One, Zoë", "Two, Pupil"]
    assert read(heading + form.format(*names)) == names


def test_a_column_is_chosen_by_its_heading_or_its_number(read):
    assert read('Name,Student no.\na,007\nb,="008"\n', "student NO") == ["007", "008"]
    assert read("a,007\nb,008\n", "2") == ["007", "008"]


def test_a_file_of_codes_reads_back_as_its_names(read):
    names = ["007", "=x", "'t Hart", "One, Zoë"]
    assert read(spreadsheet.table([{"name": name, "code": "x"} for name in names])) == names


@pytest.mark.parametrize(
    ("content", "column", "why"),
    [
        ("a\nb\n A\n", None, "A is on lines 1 and 3"),
        ("Name,Id\na,1\n,2\n", None, "Line 3 of .* has no name"),
        ("a,1\nb,2\n", None, "say which with --column.*first row is a, 1"),
        ("Name,Id\na,1\n", "login", "no column login; its first row is Name, Id"),
        ("Name\n", None, "no names"),
        ("", None, "no names"),
        (b"PK\x03\x04", None, "is a workbook; save its sheet as CSV"),
        (b"a\0b\0", None, "is not text"),
    ],
)
def test_a_roster_that_is_unclear_is_refused_with_the_reason(read, content, column, why):
    with pytest.raises(PencilpitError, match=why):
        read(content, column)

import csv
import io
from datetime import datetime, timedelta, timezone

import pytest

from pencilpit import spreadsheet
from pencilpit_client.shapes import GameSummary

CHANGED_BY_A_SPREADSHEET = [
    *(
        "=1+1",
        "+1",
        "-x",
        "@SUM(A1)",
        "  =A1",
        "\tA1",
        "\N{FULLWIDTH EQUALS SIGN}A1",
        "#N/A",
        "'a",
    ),
    *("007", "1e5", "12E345", "1.10", "1,000", "123456789012", "50%", "$5", "(5)", "TRUE", "false"),
    *("1-2", "3/4", "2030-06-01", "2030-06-01T09:00", "MARCH1", "sept2", "1-dec", "9:30", "5pm"),
]
LEFT_ALONE = ["ada", "Zoë O'Neil", "1", "2048", "3fa9c1", "v1.10", "may", "e5", 'a, "b"\nc', "李雷"]


def read(content, **dialect):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), **dialect))


@pytest.mark.parametrize("text", CHANGED_BY_A_SPREADSHEET)
def test_text_that_would_be_run_or_changed_is_marked_as_text(text):
    assert read(spreadsheet.lines([[text]])) == [[f"'{text}"]]


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_other_text_is_as_it_was_typed(text):
    assert read(spreadsheet.lines([[text]])) == [[text]]


def test_no_cell_is_a_formula_where_semicolons_part_the_columns():
    content = spreadsheet.lines([[1, "a;=1+1;@b", 'c;"=2', "d\n=3"]])
    cells = [cell for row in read(content, delimiter=";") for cell in row]
    assert len(cells) > 3 and not [cell for cell in cells if cell.startswith(("=", "@"))]


def test_a_file_says_that_it_is_utf_8_and_keeps_numbers_as_numbers():
    then = datetime(2030, 6, 1, 11, tzinfo=timezone(timedelta(hours=2)))
    rows = [{"player": "é", "payoff": -0.5, "rated": True}, {"player": "b", "entered": then}]
    assert spreadsheet.table(rows).decode() == (
        "\ufeffplayer,payoff,rated,entered\r\né,-0.5,true,\r\nb,,,2030-06-01 09:00:00\r\n"
    )


def test_a_row_keeps_the_fields_that_fit_in_a_cell():
    row = GameSummary("nim", "Nim", 1, [2], [])
    assert spreadsheet.flat(row) == {"name": "nim", "title": "Nim", "version": 1}

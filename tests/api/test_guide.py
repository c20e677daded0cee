"""docs/api.md names only what exists, and all of the error codes."""

import json
import re
from pathlib import Path

from pencilpit.api.operation.problems import KINDS
from tests.api.play import BULLS

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs" / "api.md").read_text()


def test_every_request_in_the_guide_is_an_operation_with_those_parameters():
    paths = json.loads((ROOT / "openapi" / "v1.json").read_text())["paths"]
    requests = re.findall(r"(GET|POST|PUT|DELETE) ([G/][^\s`?]*)\??([^\s`]*)", GUIDE)
    assert len(requests) > 20
    for method, path, query in requests:
        declared = re.sub("^G", BULLS, path).replace("/main/", "/{ladder}/")
        parameters = {each["name"] for each in paths[declared][method.lower()]["parameters"]}
        assert set(re.findall(r"(\w+)=", query)) <= parameters, path


def test_the_guide_lists_every_error_code_with_its_status():
    listed = {
        code: statuses
        for statuses, codes in re.findall(r"^\| ([\d, ]+) \|(.*?)\|", GUIDE, re.MULTILINE)
        for code in re.findall(r"`(\w+)`", codes)
    }
    assert listed.keys() == KINDS.keys()
    assert all(str(status) in listed[code] for code, (status, _) in KINDS.items())

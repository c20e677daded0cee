"""Handing in a bot for the server's runners to play."""

import asyncio
import base64
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct

from pencilpit.api.operation.declaration import ZIP, Call, Link, Operations, Text
from pencilpit.api.routes.entries import Roles
from pencilpit.api.routes.ladders import LADDER
from pencilpit.api.shapes.fields import (
    Body,
    Cursor,
    Limit,
    OfPlayer,
    Page,
    Paging,
    VersionName,
    Wait,
)
from pencilpit.api.shapes.ladder import Code
from pencilpit.game.reading import quote
from pencilpit.ladder import submission as model
from pencilpit.match.refusal import Refusal
from pencilpit.service.hosting.runners import require_hosting
from pencilpit.service.hosting.submissions import Upload

if TYPE_CHECKING:
    from pencilpit.hosting.bundles import Bundle

operations = Operations()
_add = partial(operations.add, needs_token=True, same_origin_only=True)

_SUBMISSIONS = LADDER + "/submissions"
_SUBMISSION = _SUBMISSIONS + "/{id}"
_SAME = Link({"ladder": "$response.body#/ladder", "id": "$response.body#/id"})


class UploadedFile(Body, frozen=True):
    """Give either `text` or `base64`."""

    name: Annotated[
        str, Meta(min_length=1, max_length=1024, description="Its path in the bot's folder.")
    ]
    text: str | None = None
    base64: Annotated[str | None, Meta(description="Its bytes, as a zip must be sent.")] = None


class NewSubmission(Body, frozen=True):
    files: Annotated[
        list[UploadedFile],
        Meta(min_length=1, description="One source file, one zip, or the files of a folder."),
    ]
    version: Annotated[
        VersionName | None, Meta(description="What it is rated under. Null is a hash of its files.")
    ] = None
    roles: Roles = None
    code: Code = None


class Submission(Struct):
    """A bot that was handed in. Only its author and its ladder's owner can read it."""

    id: str
    ladder: str
    player: str
    version: VersionName
    language: str
    status: Annotated[
        model.SubmissionStatus, Meta(description="It is `pending` until its trial match is over.")
    ]
    failure: Annotated[
        str | None, Meta(description="Why it `failed`, in the compiler's or the bot's own words.")
    ]
    waiting_for: Annotated[str | None, Meta(description="Set while no runner can try it.")]
    trial: Annotated[str, Meta(description="The id of its trial match, which is in no list.")]
    created_at: datetime


class BotLog(Struct):
    """What a hosted bot printed in a match that is over."""

    match: str
    seat: int
    fault: Annotated[str | None, Meta(description="Why it forfeited, if it failed.")]
    output: str


class SubmissionQuery(Struct, frozen=True):
    wait: Wait = 0


class SubmissionsQuery(Struct, frozen=True):
    player: OfPlayer = None
    cursor: Cursor = ""
    limit: Limit = 100


@_add(
    "POST",
    _SUBMISSIONS,
    status=201,
    errors=(
        *("hosting_closed", "not_a_player", "not_found", "ladder_closed"),
        *("invalid_setup", "limit_reached"),
    ),
    links=dict.fromkeys(("get_submission", "get_submission_source", "list_submission_logs"), _SAME),
    example={
        "files": [{"name": "bot.py", "text": "def play(match):\n    return match.legal_moves[0]\n"}]
    },
    body_limit="max_upload_bytes",
)
async def submit(call: Call, query: SubmissionQuery, body: NewSubmission) -> Submission:
    """Hand in a bot, for the server to play.

    It is built, plays a trial match, and is then entered in place of the caller's earlier hosted
    bots there. `wait` ends when it is entered or has failed. Sending the same again gives the same
    submission, unless that has failed or been withdrawn.
    """
    settings = call.service.settings
    require_hosting(settings)
    bundle = await asyncio.to_thread(_bundle, body.files, settings.max_bundle_bytes)
    upload = Upload(call.player, bundle, body.version, body.roles, body.code)
    made = await call.game.submissions.submit(call.path["ladder"], upload)
    return _shown(call, await call.game.submissions.wait_for(made, call.long_poll))


@_add("GET", _SUBMISSIONS, errors=("not_a_player", "not_found"))
async def list_submissions(call: Call, query: SubmissionsQuery) -> Page[Submission]:
    """List the caller's submissions, newest first.

    The ladder's owner gets everyone's.
    """
    player = query.player and (await call.service.players.spelling(query.player) or query.player)
    found = await call.game.submissions.page(
        call.path["ladder"], call.player, player, query.cursor or None, query.limit + 1
    )
    items = [_shown(call, each) for each in found[: query.limit]]
    return Page(items, items[-1].id if len(found) > query.limit else None)


@_add("GET", _SUBMISSION, errors=("not_found",))
async def get_submission(call: Call, query: SubmissionQuery) -> Submission:
    """Read a submission.

    `wait` ends when it is entered or has failed.
    """
    return _shown(call, await call.game.submissions.wait_for(await _find(call), call.long_poll))


@_add("GET", _SUBMISSION + "/source", errors=("not_found",), media_type=ZIP)
async def get_submission_source(call: Call) -> Text:
    """Download a submission's files, as a zip."""
    found = await _find(call)
    name = f'attachment; filename="{found.player}-{found.version}.zip"'
    return Text(await call.game.submissions.source(found), {"Content-Disposition": name})


@_add("GET", _SUBMISSION + "/logs", errors=("not_found",))
async def list_submission_logs(call: Call, query: Paging) -> Page[BotLog]:
    """List what a submission's bot has printed, newest first.

    A match's log is here once the match is over, since it may hold secrets. The latest 50 are kept
    for two weeks, those with a fault before the rest.
    """
    logs = await call.game.submissions.logs(await _find(call))
    return query.page([BotLog(each.match, each.seat, each.fault, each.output) for each in logs])


async def _find(call: Call) -> model.Submission:
    return await call.game.submissions.get(call.path["ladder"], call.path["id"], call.player)


def _bundle(files: list[UploadedFile], largest: int) -> "Bundle":
    from pencilpit.hosting import bundles  # A server that hosts no bots does without it.

    contents: dict[str, bytes] = {}
    for file in files:
        if file.name in contents:
            raise Refusal("invalid_setup", f"There are two files named {quote(file.name)}")
        contents[file.name] = _content(file)
    try:
        if len(contents) == 1:
            return bundles.read_upload(*contents.popitem(), largest)
        return bundles.read_files("bot", contents, largest)
    except bundles.BundleError as error:
        raise Refusal("invalid_setup", str(error)) from None


def _content(file: UploadedFile) -> bytes:
    if (file.text is None) == (file.base64 is None):
        raise Refusal("invalid_setup", f"Give {quote(file.name)} either a `text` or a `base64`")
    if file.text is not None:
        return file.text.encode()
    try:
        return base64.b64decode("".join((file.base64 or "").split()), validate=True)
    except ValueError:
        raise Refusal(
            "invalid_setup", f"The `base64` of {quote(file.name)} is not Base64"
        ) from None


def _shown(call: Call, found: model.Submission) -> Submission:
    is_stuck = found.status == "pending" and not call.game.submissions.has_runner(found)
    return Submission(
        id=found.id,
        ladder=found.ladder,
        player=found.player,
        version=found.version,
        language=found.bot.language,
        status=found.status,
        failure=found.failure,
        waiting_for=f"a runner that has {found.bot.language}" if is_stuck else None,
        trial=found.trial,
        created_at=found.created_at,
    )

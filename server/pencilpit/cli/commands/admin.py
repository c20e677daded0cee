"""`pencilpit admin`. Its commands import their work when they run, to keep `--help` quick."""

import logging
import signal
from contextlib import AbstractContextManager, nullcontext
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pencilpit.cli.operating import backup_files
from pencilpit.cli.operating.hosting_options import bundles_folder, bundles_option
from pencilpit.cli.operating.store_options import refuse_windows, store_options

if TYPE_CHECKING:
    from pencilpit.store.hosting.bundle_files import BundleFiles


@click.group()
def admin() -> None:
    """Look after a server's players and data.

    Give each command the server's --data or --redis-url. The server need not be running.
    """
    refuse_windows()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("pencilpit.store").setLevel(logging.INFO)
    # SIGTERM unwinds as Ctrl-C does, so that no Redis and no partial file is left behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)


@admin.command()
@click.argument("name")
@store_options
def reset_token(name: str, **where: Any) -> None:
    """Print a new token for a player, and end all of its others."""
    from pencilpit.cli.operating.admin_store import AdminStore

    click.echo(AdminStore(**where).on_players(lambda players: players.reset_token(name.strip())))


@admin.command()
@click.argument("name")
@store_options
def disable(name: str, **where: Any) -> None:
    """Refuse a player's tokens. Its name, records and ratings stay."""
    _set_disabled(name.strip(), True, where)


@admin.command()
@click.argument("name")
@store_options
def enable(name: str, **where: Any) -> None:
    """Let a disabled player back in."""
    _set_disabled(name.strip(), False, where)


@admin.command()
@click.argument("match_id", metavar="MATCH")
@store_options
def abort(match_id: str, **where: Any) -> None:
    """End the unfinished match with this id, with no result.

    Its game must be installed here, but none of its rules is run.
    """
    from pencilpit.cli.operating.admin_store import AdminStore

    match_id = match_id.strip().lower()
    click.echo(f"Match {match_id} of {AdminStore(**where).abort(match_id)} is aborted", err=True)


@admin.command()
@click.argument("file")
@store_options
@bundles_option
def backup(file: str, bundles: Path | None, **where: Any) -> None:
    """Copy all the data to a new FILE, or with - to standard output.

    Servers can keep running.
    """
    from pencilpit.cli.operating.admin_store import AdminStore
    from pencilpit.store.backup.saving import save
    from pencilpit.store.hosting.bundle_files import BundleFiles

    files = BundleFiles(bundles_folder(bundles, where["data"]))
    with (
        backup_files.creating(file) as output,
        _held(files),
        AdminStore(**where).keyspace() as space,
    ):
        lost = save(space, output, files)
    if lost:
        raise click.ClickException(
            f"The backup was made, but without {len(lost)} of the hosted bots, such as {lost[0]}, "
            f"which {files.folder} lacks. Pass the server's --bundles"
        )
    if file != backup_files.PIPE:
        click.echo(f"Backed up to {file}", err=True)


@admin.command()
@click.argument("file")
@click.option("--replace", is_flag=True, help="Delete the pencilpit data that is there first.")
@store_options
@bundles_option
def restore(file: str, replace: bool, bundles: Path | None, **where: Any) -> None:
    """Fill a new folder or an empty Redis from FILE, or with - from standard input."""
    from pencilpit.cli.operating.admin_store import AdminStore
    from pencilpit.store.backup import archive, restoring
    from pencilpit.store.hosting.bundle_files import BundleFiles

    store, files = AdminStore(**where), BundleFiles(bundles_folder(bundles, where["data"]))
    with backup_files.opening(file) as source:
        try:
            header = archive.check(source)
        except archive.Unreadable as flaw:
            what = "The input" if file == backup_files.PIPE else file
            raise click.ClickException(f"{what} {flaw}. Nothing was changed.") from None
        if header.prefix != store.redis_prefix:
            message = f"This backup's keys have another prefix; pass --redis-prefix {header.prefix}"
            raise click.ClickException(message)
        with _held(files), store.keyspace(existing=False) as space:
            restoring.restore(space, source, files, replace=replace)
    click.echo(f"Restored the data of {header.made_at:%Y-%m-%d %H:%M:%S} UTC", err=True)


@admin.command()
@click.option(
    "--days",
    type=click.IntRange(0, 36_500),
    default=30,
    show_default=True,
    metavar="N",
    help="Keep all that were submitted in the last N days.",
)
@store_options
@bundles_option
def prune(days: int, bundles: Path | None, **where: Any) -> None:
    """Delete the files of hosted bots that have failed, or been replaced or withdrawn.

    Servers can keep running.
    """
    from pencilpit.cli.operating.admin_store import AdminStore
    from pencilpit.store.hosting import pruning
    from pencilpit.store.hosting.bundle_files import BundleFiles

    files = BundleFiles(bundles_folder(bundles, where["data"]))
    try:
        with _held_alone(files), AdminStore(**where).keyspace() as space:
            done = pruning.prune(space, files, datetime.now(UTC) - timedelta(days))
    except OSError as error:
        raise click.ClickException(f"Cannot delete from {files.folder}: {error.strerror}") from None
    size = f"{done.freed_bytes / 2**20:,.1f} MB"
    click.echo(
        f"Deleted {done.deleted} of the bots' files ({size}), and kept {done.kept}", err=True
    )


def _held(files: "BundleFiles") -> AbstractContextManager[object]:
    """A folder that cannot be used is reported by what needs it, if anything does."""
    try:
        return files.hold()
    except OSError:
        return nullcontext()


def _held_alone(files: "BundleFiles") -> AbstractContextManager[object]:
    try:
        return files.hold(alone=True, wait=False)
    except BlockingIOError:
        click.echo("Waiting for an upload, a backup or another command to end", err=True)
        return files.hold(alone=True)


def _set_disabled(name: str, disabled: bool, where: dict[str, Any]) -> None:
    from pencilpit.cli.operating.admin_store import AdminStore

    AdminStore(**where).on_players(lambda players: players.set_disabled(name, disabled))
    click.echo(f"{name} is {'disabled' if disabled else 'enabled'}", err=True)

"""Atomic file writes and temporary directories, shared by all writers."""

import os
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

import duckdb
from filelock import FileLock

from churnline.errors import BadInputError, ChurnlineError

# Blocks until EOF on stdin, which occurs when the parent process exits for any reason.
_CLEANUP_SCRIPT = """
import shutil, signal, sys
signal.signal(signal.SIGTERM, signal.SIG_IGN)
sys.stdin.read()
shutil.rmtree(sys.argv[1], ignore_errors=True)
"""
_ACL_ATTRIBUTE = "system.posix_acl_access"


@contextmanager
def replace_atomically(out: Path) -> Iterator[Path]:
    """Yields a temporary path, which on success replaces `out` or its symlink target."""
    check_replaceable(out)
    with create_sibling_temp_directory(out) as temp_directory:
        temp_file = temp_directory / f"draft{out.suffix}"
        yield temp_file
        move_atomically(temp_file, out)


@contextmanager
def create_atomically(out: Path) -> Iterator[Path]:
    """Yields a temporary path, which on success becomes `out`. Raises if `out` exists."""
    with create_sibling_temp_directory(out) as temp_directory:
        temp_file = temp_directory / f"draft{out.suffix}"
        yield temp_file
        fsync_file(temp_file)
        try:
            # Unlike a rename, a hard link fails if a concurrent process has created `out`.
            out.hardlink_to(temp_file)
        except FileExistsError as error:
            raise BadInputError(f"{out} already exists, so it was not modified.") from error


def move_atomically(temp_file: Path, out: Path) -> None:
    """`temp_file` must be in a directory from `create_sibling_temp_directory(out)`."""
    check_replaceable(out)
    fsync_file(temp_file)
    if out.exists():
        copy_permissions(out, temp_file)
    temp_file.replace(resolve_path(out))


def resolve_path(path: Path) -> Path:
    """Resolves symlinks, without raising on a symlink loop."""
    return Path(os.path.realpath(path))


def check_replaceable(out: Path) -> None:
    _check_parent_directory(out)
    if resolve_path(out).is_symlink():
        raise BadInputError(f"Cannot write {out}: it is a symbolic link loop.")
    if out.exists() and (not out.is_file() or is_read_only(out)):
        raise BadInputError(f"{out} is read-only or a directory, so it was not modified.")


def is_read_only(path: Path) -> bool:
    """Checks the mode bits too: a rename ignores them, and `os.access` is true for root."""
    return not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def copy_permissions(old: Path, new: Path) -> None:
    """Copies the mode, group and ACL of `old` to `new`, and the owner if permitted."""
    old_stat = old.stat()
    if new.stat().st_gid != old_stat.st_gid:
        try:
            os.chown(new, -1, old_stat.st_gid)
        except OSError as error:
            if old_stat.st_mode >> 3 & 0o7 != old_stat.st_mode & 0o7:
                raise BadInputError(
                    f"{old} belongs to group {old_stat.st_gid}, which would lose access since you "
                    "are not a member. It was not modified. Change its group, or write elsewhere."
                ) from error
    new.chmod(stat.S_IMODE(old_stat.st_mode))
    # Extended attributes and chown are not available on every platform.
    with suppress(OSError, AttributeError):
        os.setxattr(new, _ACL_ATTRIBUTE, os.getxattr(old, _ACL_ATTRIBUTE))
    with suppress(OSError, AttributeError):
        os.chown(new, old_stat.st_uid, -1)


@contextmanager
def create_sibling_temp_directory(out: Path) -> Iterator[Path]:
    """Yields a private directory on the file system of `out`, so that a rename is atomic."""
    _check_parent_directory(out)
    parent = resolve_path(out).parent
    _remove_stale_temp_directories(parent)
    with _translate_write_errors(out):
        directory = tempfile.mkdtemp(prefix=".churnline-", dir=parent)
        with _remove_on_exit(directory), FileLock(Path(directory, "in-use")):
            yield Path(directory)


def _check_parent_directory(out: Path) -> None:
    directory = resolve_path(out).parent
    if not directory.is_dir():
        raise BadInputError(f"Cannot write {out}: the directory {directory} does not exist.")
    if not os.access(directory, os.W_OK | os.X_OK):
        raise BadInputError(
            f"Cannot write {out}: no write permission for the directory {directory}."
        )


@contextmanager
def _translate_write_errors(out: Path) -> Iterator[None]:
    """Rewrites write errors to name `out` instead of the temporary path."""
    temp_path_pattern = re.compile(
        re.escape(str(resolve_path(out).parent / ".churnline-")) + r"""[^\s"']*"""
    )
    try:
        yield
    except OSError as error:
        if error.filename and not temp_path_pattern.match(str(error.filename)):
            raise
        raise ChurnlineError(f"Cannot write {out}: {error.strerror or error}.") from error
    except (duckdb.Error, ChurnlineError) as error:
        if isinstance(error, BadInputError) or not temp_path_pattern.search(str(error)):
            raise
        raise ChurnlineError(temp_path_pattern.sub(lambda _: str(out), str(error))) from error


@contextmanager
def _remove_on_exit(directory: str) -> Iterator[None]:
    """Removes `directory` on exit. A watchdog process removes it if this process is killed."""
    with ExitStack() as stack:
        # A SIGTERM handler is insufficient: it cannot run while DuckDB is planning a query.
        with suppress(OSError):
            command = [sys.executable, "-I", "-S", "-c", _CLEANUP_SCRIPT, directory]
            cleanup_process = Popen(
                command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
            )
            stack.enter_context(cleanup_process)
            stack.callback(cleanup_process.kill)
        stack.callback(shutil.rmtree, directory, ignore_errors=True)
        yield


def _remove_stale_temp_directories(parent: Path) -> None:
    """Removes unlocked temporary directories, which a power failure leaves with input data."""
    for lock in parent.glob(".churnline-*/in-use"):
        with suppress(OSError), FileLock(lock, timeout=0):
            shutil.rmtree(lock.parent)


def fsync_file(temp_file: Path) -> None:
    """Some file systems report a full disk only on fsync."""
    with temp_file.open("rb") as file:
        os.fsync(file.fileno())

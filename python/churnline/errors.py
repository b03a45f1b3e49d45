"""Exception types and their exit codes."""


class ChurnlineError(Exception):
    """Base class of churnline's errors. The message is written for the user.

    Attributes:
        exit_code: The command's exit code, 1.
    """

    exit_code = 1


class BadInputError(ChurnlineError):
    """An input or a setting is invalid.

    Attributes:
        exit_code: The command's exit code, 2.
    """

    exit_code = 2


def get_first_line(error: object) -> str:
    """Returns the message without the hints or stack trace that DuckDB and dbt append."""
    return str(error).strip().partition("\n")[0]


def create_memory_error(cause: object) -> ChurnlineError:
    advice = (
        "Ran out of memory. If the machine has more, raise the setting memory_limit. If not, lower "
        "memory_limit or threads, so that more data spills to disk."
    )
    return ChurnlineError(f"{advice} {get_first_line(cause)}".strip())

"""The argument parser: subcommands and their flags."""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from churnline import __version__
from churnline.cli import commands
from churnline.errors import BadInputError
from churnline.settings import INPUTS, create_unknown_setting_error, get_declared_settings, to_flag
from churnline.state.paths import DEFAULT_LAUNCH_DIRECTORY, expand_path

_DEFAULT_DATABASE = Path("churnline.duckdb")
_SPARK_MASTER_HELP = "A Spark master URL, such as local[*] or spark://HOST:7077."


class _RaisingParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.print_usage(sys.stderr)
        raise BadInputError(message)


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    options, unknown_arguments = _create_parser().parse_known_args(arguments)
    options.json = "--json" in arguments
    for argument in (argument for argument in unknown_arguments if argument != "--json"):
        if argument.startswith("-") and options.run in (commands.build, commands.panel):
            raise create_unknown_setting_error(argument.partition("=")[0])
        raise BadInputError(f"Unexpected argument {argument}. Write a list as a,b,c; see --help.")
    return options


def _create_parser() -> argparse.ArgumentParser:
    parser = _RaisingParser(
        prog="churnline",
        description="Select the cutoff on churn scores that minimizes cost.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=__version__)
    subparsers = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    def add_command(
        handler: Callable[..., commands.CommandOutput], **options: Any
    ) -> argparse.ArgumentParser:
        subparser = subparsers.add_parser(
            handler.__name__,
            help=handler.__doc__,
            description=handler.__doc__,
            allow_abbrev=False,
            **options,
        )
        subparser.set_defaults(run=handler)
        subparser.add_argument("--json", action="store_true", help="Print the result as JSON.")
        return subparser

    usage = "churnline build [SETTINGS.yml] [--flag VALUE ...] [--out FILE]"
    _add_build_arguments(add_command(commands.build, usage=usage))
    usage = "churnline panel [SETTINGS.yml] [--flag VALUE ...] --spark MASTER [--out DIRECTORY]"
    _add_panel_arguments(add_command(commands.panel, usage=usage))
    _add_report_arguments(add_command(commands.report))
    _add_export_arguments(add_command(commands.export))
    _add_launch_arguments(add_command(commands.launch))
    _add_publish_arguments(add_command(commands.publish))
    forget, prune = add_command(commands.forget), add_command(commands.prune)
    forget.add_argument(
        "customer_ids",
        nargs="+",
        metavar="CUSTOMER_ID",
        help="An id as it appears in the contact list.",
    )
    prune.add_argument(
        "--keep",
        type=int,
        required=True,
        metavar="N",
        help="The number of prediction dates to keep.",
    )
    for subparser in (forget, prune):
        subparser.add_argument(
            "--history",
            type=expand_path,
            required=True,
            metavar="DIRECTORY",
            help="The directory of run files.",
        )
    return parser


def _add_build_arguments(parser: argparse.ArgumentParser) -> None:
    _add_out_argument(parser, "The database to write.", _DEFAULT_DATABASE)
    parser.add_argument(
        "--spark",
        metavar="MASTER",
        help=f"Build cohorts and features on Spark. {_SPARK_MASTER_HELP}",
    )
    _add_setting_arguments(parser, "With no inputs, simulated data is used.")


def _add_panel_arguments(parser: argparse.ArgumentParser) -> None:
    _add_out_argument(
        parser, "The directory of Parquet files to write.", Path("panel"), metavar="DIRECTORY"
    )
    parser.add_argument("--spark", metavar="MASTER", required=True, help=_SPARK_MASTER_HELP)
    _add_setting_arguments(parser, "--events or --subscriptions is required.")


def _add_setting_arguments(parser: argparse.ArgumentParser, inputs_help: str) -> None:
    parser.add_argument(
        "settings_file",
        nargs="?",
        type=expand_path,
        metavar="SETTINGS.yml",
        help="A settings file. Flags override its values.",
    )
    inputs = parser.add_argument_group("inputs", inputs_help)
    for name, help_text in INPUTS.items():
        action = "append" if name == "events" else "store"
        inputs.add_argument(to_flag(name), metavar="FILE", help=help_text, action=action)
    settings = parser.add_argument_group("settings")
    for setting in get_declared_settings().values():
        default = "" if setting.default in (None, []) else f" Default: {setting.default}."
        is_boolean = isinstance(setting.default, bool)
        settings.add_argument(
            to_flag(setting.name),
            metavar="A,B" if setting.is_list else "VALUE",
            help=(setting.help + default).replace("`", "").replace("%", "%%"),
            nargs="?" if is_boolean else None,
            const="true" if is_boolean else None,
        )


def _add_report_arguments(parser: argparse.ArgumentParser) -> None:
    _add_database_arguments(parser)
    _add_out_argument(parser, "The HTML file to write.", Path("report.html"))
    parser.add_argument("--scenario", help="The report's initial scenario.")


def _add_export_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("relation", help="A public relation, such as contact_list.")
    _add_database_arguments(parser)
    _add_out_argument(parser, "A .csv, .parquet or .xlsx file. Default: RELATION.csv.")
    parser.add_argument("--scenario", help="Write only this scenario's rows.")
    parser.add_argument(
        "--by-owner",
        action="store_true",
        help="Write a sheet for each owner or, for calls.csv, a file for each in calls/.",
    )
    parser.add_argument(
        "--with-holdout",
        action="store_true",
        help="Keep the holdout in the contact list, and record no campaign.",
    )
    parser.add_argument(
        "--campaigns",
        type=expand_path,
        metavar="DIRECTORY",
        help="A directory of campaigns to check a contact list against, and to record it in.",
    )


def _add_launch_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", help="The campaign's name, also used as its file name.")
    _add_database_arguments(parser)
    parser.add_argument("--scenario", required=True, help="The scenario whose list is launched.")
    _add_out_argument(
        parser,
        "The directory of campaign files.",
        DEFAULT_LAUNCH_DIRECTORY,
        metavar="DIRECTORY",
    )


def _add_publish_arguments(parser: argparse.ArgumentParser) -> None:
    _add_database_arguments(parser)
    _add_out_argument(parser, "A DuckDB file to write.")
    parser.add_argument(
        "--parquet",
        type=expand_path,
        metavar="DIRECTORY",
        help="The output directory for the public relations.",
    )


def _add_database_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "database",
        nargs="?",
        type=expand_path,
        default=_DEFAULT_DATABASE,
        help="Default: %(default)s.",
    )
    parser.add_argument(
        "--schema", help="The schema to read, if the database contains several builds."
    )


def _add_out_argument(
    parser: argparse.ArgumentParser,
    help_text: str,
    default: Path | None = None,
    metavar: str = "FILE",
) -> None:
    help_text += " Default: %(default)s." if default else ""
    parser.add_argument("--out", type=expand_path, default=default, metavar=metavar, help=help_text)

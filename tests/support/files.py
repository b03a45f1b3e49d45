"""Write input files, and load them with the CLI's readers without running any model."""

import duckdb
import xlsxwriter

from churnline.readers.inputs import load_inputs
from support.finding_coverage import record_finding


def load_rows(directory, source, name="scores", **settings):
    """Return the input's rows and the names of the findings raised while loading it."""
    database = directory / "inputs.duckdb"
    database.unlink(missing_ok=True)
    _, notes = load_inputs({name: [str(source)]}, {"memory_limit": "1GB", **settings}, database)
    with duckdb.connect(database) as connection:
        rows = connection.execute(f"from {name}").fetchall()
    for kind, *_ in notes:
        record_finding(kind)
    return [
        tuple(cell.strip() if isinstance(cell, str) else cell for cell in row) for row in rows
    ], [kind for kind, *_ in notes]


def write_file(directory, content, name="scores [v2] {it's}.CSV"):
    (directory / name).parent.mkdir(parents=True, exist_ok=True)
    (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return directory / name


def write_workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return path

"""A workbook, as LibreOffice works it out."""

import io
import subprocess
import tempfile
from pathlib import Path

import openpyxl
import pandas as pd
from openpyxl.formula.translate import Translator

from wekaseco import Model


def in_libreoffice(model: Model, rows: pd.DataFrame) -> pd.DataFrame:
    """The sheet `score`, with these rows typed in and its formulas copied down."""
    book = openpyxl.load_workbook(io.BytesIO(model.export("xlsx")))
    sheet = book["score"]
    formulas = [(cell.coordinate, cell.value) for cell in sheet[2]]
    for number, row in enumerate(rows.to_dict("records"), 2):
        for name, (origin, formula) in zip(sheet[1], formulas, strict=True):
            cell = sheet.cell(number, name.column)
            if formula is not None:
                cell.value = Translator(formula, origin).translate_formula(cell.coordinate)
            elif not pd.isna(row[name.value]):
                cell.value = row[name.value]
                cell.data_type = "s" if isinstance(cell.value, str) else cell.data_type
    with tempfile.TemporaryDirectory() as folder:
        book.save(Path(folder, "card.xlsx"))
        profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "done", "card.xlsx"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return pd.read_excel(Path(folder, "done", "card.xlsx"), "score", dtype={"predicted": str})

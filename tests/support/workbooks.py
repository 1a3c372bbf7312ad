"""Workbooks of each kind, from {sheet's name: rows}."""

import io

import openpyxl
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P


def saved(workbook):
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def xlsx(sheets, hidden=()):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    return saved(workbook)


def xls(sheets):
    workbook = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.add_sheet(name)
        for line, row in enumerate(rows):
            for column, value in enumerate(row):
                if value == "#REF!":
                    sheet.row(line).set_cell_error(column, value)
                elif value is not None:
                    sheet.write(line, column, value)
    return saved(workbook)


def ods(sheets):
    workbook = OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        workbook.spreadsheet.addElement(table := Table(name=name))
        for row in rows:
            table.addElement(cells := TableRow())
            for value in row or [None]:
                cells.addElement(ods_cell(value))
    return saved(workbook)


def ods_cell(value):
    if value is None:
        return TableCell()
    if not isinstance(value, str):
        return TableCell(valuetype="float", value=value)
    cell = TableCell(valuetype="string")
    cell.addElement(P(text=value))
    return cell

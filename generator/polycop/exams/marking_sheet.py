"""marks.xlsx. In a workbook, a name is never a formula and a number keeps its leading zeros."""

import io
from collections.abc import Sequence
from datetime import datetime

from polycop.document.exam import Student
from polycop.document.language import Language

SHEET = "marks.xlsx"


def marking_sheet(
    rows: Sequence[tuple[Student, str]], scale: Sequence[tuple[str, float]], language: Language
) -> bytes:
    """A row for each student and code, and a column for each label and its points."""
    from xlsxwriter import Workbook
    from xlsxwriter.utility import xl_range

    words, output = language.words, io.BytesIO()
    fields = {"name": "exam_name", "number": "exam_student", "email": "exam_email"}
    fields |= {"group": "exam_group"}
    shown = [field for field in fields if any(getattr(student, field) for student, _ in rows)]
    texts = [[*(words[fields[field]] for field in shown), words["exam_variant"]]]
    texts += [[*(getattr(student, field) for field in shown), code] for student, code in rows]
    first, last = len(texts[0]), len(texts[0]) + len(scale) - 1
    book = Workbook(output, {"in_memory": True})
    # With a fixed date, the same sheet is the same file.
    book.set_properties({"created": datetime(2000, 1, 1)})
    sheet = book.add_worksheet()
    head = book.add_format({"bold": True, "bottom": 1})
    points = book.add_format({"bold": True, "bottom": 1, "align": "right"})
    text, total = book.add_format({"num_format": "@"}), book.add_format({"bold": True})
    for column, cells in enumerate(zip(*texts, strict=True)):
        sheet.set_column(column, column, max(map(len, cells)) * 1.1 + 2)
        for row, cell in enumerate(cells):
            sheet.write_string(row, column, cell, text if row else head)
    totals = (words["exam_total"], sum(worth for _, worth in scale))
    for column, (label, worth) in enumerate([*scale, totals], first):
        title = f"{label} (/{worth:g})".replace(".", language.typography.decimal)
        sheet.write_string(0, column, title, points)
        sheet.set_column(column, column, len(title) + 2)
        if column <= last:
            allowed = {"validate": "decimal", "criteria": "between", "minimum": 0, "maximum": worth}
            sheet.data_validation(1, column, len(rows), column, allowed | {"error_type": "warning"})
    for row in range(1, len(rows) + 1):
        marks = xl_range(row, first, row, last)
        # An absent student has no total, which is not a zero.
        sheet.write_formula(row, last + 1, f'=IF(COUNT({marks}),SUM({marks}),"")', total, "")
    sheet.ignore_errors({"number_stored_as_text": xl_range(1, 0, len(rows), first - 1)})
    sheet.freeze_panes(1, 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
    book.close()
    return output.getvalue()

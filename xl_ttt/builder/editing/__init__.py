"""Changing the sheets, names, buttons and macros of a workbook that someone else has saved."""

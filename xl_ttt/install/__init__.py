"""Connecting a workbook, a spreadsheet program and this Python."""

"""The VBA and the Mac script as text, and the code that writes and reads a workbook's VBA project."""

"""Reads users' files: bytes into text, and CSV or XLSX into tables with known headings.

A caller describes the columns that it wants in a `headings.Layout` and calls
`reading.read_tables`. Whatever was not used comes back as `remarks.Remark` values.
"""

"""Results as one offline HTML page, and formulas as mathematics."""

from regretless.report.page import formula_html, render, result_html, statement_html

__all__ = ["formula_html", "render", "result_html", "statement_html"]

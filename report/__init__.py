"""Results as one offline HTML page, and formulas as mathematics.

`page` fills the templates. `outline` gives it the order of the results, `statements` and `counterexamples` their
formulas, `dependencies` the graphs and `plots` the charts. Nothing here decides a verdict.
"""

from regretless.report.page import formula_html, render, result_html, statement_html

__all__ = ["formula_html", "render", "result_html", "statement_html"]

"""Terms as MathML, written as a mathematician would write them.

The typesetter is one class in three layers: `context` sets variables, arrays and names; `expressions` sets numbers; and
`sentences` sets conditions. They build `boxes`. `names` turns a name into a symbol, and `notations` reads a template.
"""

"""Terms as MathML, written as a mathematician would write them."""

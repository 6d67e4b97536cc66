"""Points of statements about random variables: finite tables of outcomes, and named laws."""

"""The falsifier. It proposes points, and only `certification` judges them."""

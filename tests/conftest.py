import gc

gc.set_threshold(200_000, 20, 100)  # terms make many objects and few cycles: see regretless/checking/memory.py

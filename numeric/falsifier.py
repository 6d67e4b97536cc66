

def confirm(statement, known, settle, seed):
    return None

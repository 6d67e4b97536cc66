def by_rounds(context, space, goal):
    return None

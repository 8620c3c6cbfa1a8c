"""A lesson: its table, its children and their results. It knows nothing of pages or servers."""

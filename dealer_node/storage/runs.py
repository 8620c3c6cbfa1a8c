"""Where a file lies, as a flat list: first sector, sectors, first sector, sectors ..."""


def sector_in_runs(runs: list[int], index: int) -> int:
    """The card's sector that holds the file's sector `index`; 0 if the file ends before it."""
    for at in range(0, len(runs), 2):
        if index < runs[at + 1]:
            return runs[at] + index
        index -= runs[at + 1]
    return 0

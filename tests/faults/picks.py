"""What the ledger knows of a round in which players pick, and the promises that bear on it."""

from collections import Counter

from protocol import frames
from tests.faults.promises import Promise


def table_block_size(table):
    """Of a private game's block, without its length byte."""
    tally = table.tally
    return len(table.name) + 2 + (2 + len(tally.counts) if tally else 0)


def see_tally(this, table):
    tally = table.tally
    is_open = table.phase == frames.PHASE_PLAYING
    Promise.SECRET.require(not (is_open and tally.counts), "a tally before the close", table)
    is_marked = table.phase == frames.PHASE_RESULTS
    Promise.SECRET.require(is_marked or not tally.right, "an answer before marking", table)
    if this.tally and this.tally.counts:
        Promise.ONCE.require(tally.counts == this.tally.counts, "the tally changed", this, table)
    this.tally = tally


def check_result(this, part, now):
    """A seat's result must be the pick that its board sent, marked as the table was told."""
    result, right = now.result, this.tally.right
    Promise.KEPT.require(result.choice in (part.sent or {0}), f"its board sent {part.sent}", now)
    part.pick = result.choice
    outcome = frames.OUTCOME_WON if part.pick == right else frames.OUTCOME_LOST
    outcome = outcome if part.pick and right else frames.OUTCOME_NONE
    points = int(outcome == frames.OUTCOME_WON)
    due = outcome, points, points + part.score
    paid = result.outcome, result.points, result.score
    Promise.BALANCE.require(paid == due, f"the rules give {due}", now)
    if all(each.result or each is part for each in this.parts.values()):
        picks = Counter(each.pick for each in this.parts.values())
        counts = tuple(picks[answer + 1] for answer in range(this.tally.options))
        Promise.ONCE.require(counts == this.tally.counts, f"the picks make {counts}", this)

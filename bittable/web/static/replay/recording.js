// Unpacks the recording that recording.py puts in the page: a track of rounds for each table.

const EARLIER_COMMENTS = 8; // shown from the round before
const ROUNDS_KEPT = 8; // unpacked, so that a long recording stays small

/** Throws if the file has been cut short. */
export async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const lines = (await new Response(stream).text()).trimEnd().split("\n");
  const { tracks, ...about } = JSON.parse(lines.pop());
  const rounds = tracks.map(() => []);
  for (let at = 0; at < lines.length; at += 2) {
    const round = { ...JSON.parse(lines[at]), packed: lines[at + 1] };
    rounds[round.track].push(round);
  }
  const played = tracks.flatMap((table, at) => (rounds[at].length ? makeTrack(table, rounds[at]) : []));
  return { ...about, tracks: played.sort((one, other) => one.site.localeCompare(other.site) || one.table - other.table) };
}

/** A step holds only what changed. The page states share the rest. */
function unpackRound({ packed, start, index }) {
  const { opening, comments, steps } = JSON.parse(packed);
  const said = comments.map((comment, at) => comment && { id: `${index}.${at}`, kind: comment[0], seat: comment[1], text: comment[2] });
  const first = opening ? [{ id: `${index}`, kind: "round_started", text: opening }] : [];
  let last = { state: {}, seats: {}, said: 0 };
  return {
    commentsAt: (step) => [...first, ...said.slice(0, step.said).filter(Boolean)],
    steps: steps.map((step, at) => {
      const seats = step.seats ? { ...last.seats } : last.seats;
      for (const [seat, fields] of Object.entries(step.seats ?? {})) seats[seat] = fields && { ...seats[seat], ...fields };
      last = {
        at: start + step.at,
        after: step.after,
        eventful: step.said > last.said || at === 0,
        said: step.said,
        state: step.state ? { ...last.state, ...step.state } : last.state,
        seats,
        history: step.history ?? last.history,
      };
      return last;
    }),
  };
}

function makeTrack({ people, ...about }, rounds) {
  const uses = new Map();
  let length = 0;
  rounds.forEach((round, index) => {
    const name = `${round.session}-${round.round}`;
    uses.set(name, (uses.get(name) ?? 0) + 1); // two simulated games with one seed have one session
    Object.assign(round, { index, start: length, id: uses.get(name) > 1 ? `${name}-${uses.get(name)}` : name });
    length += round.length;
  });

  const unpacked = new Map();
  function stepsOf(round) {
    if (!unpacked.has(round)) {
      if (unpacked.size >= ROUNDS_KEPT) unpacked.delete(unpacked.keys().next().value);
      unpacked.set(round, unpackRound(round));
    }
    return unpacked.get(round);
  }

  const roundAt = (ms) => rounds.findLast(({ start }) => start <= ms);
  const momentsOf = (round) => (round ? stepsOf(round).steps.filter(({ eventful }) => eventful).map(({ at }) => at) : []);
  const near = (ms, side) => [momentsOf(roundAt(ms)), momentsOf(rounds[roundAt(ms).index + side])].flat().sort((one, other) => one - other);

  return {
    ...about,
    rounds,
    length,
    players: playersOf(rounds, people),
    nextMoment: (ms) => near(ms, 1).find((at) => at > ms) ?? length,
    previousMoment: (ms) => near(ms, -1).findLast((at) => at < ms) ?? 0,
    /** `after` is in ms of the log's own time, so a link holds whatever the idle limit. */
    positionOf: (round, after) => (stepsOf(round).steps.findLast((step) => step.after <= after) ?? { at: round.start }).at,
    stepAt(ms) {
      const round = roundAt(ms);
      return { round, step: stepsOf(round).steps.findLast(({ at }) => at <= ms) };
    },
    pageState(round, step) {
      const before = round.index && stepsOf(rounds[round.index - 1]);
      const earlier = before ? before.commentsAt(before.steps.at(-1)).slice(-EARLIER_COMMENTS) : [];
      return {
        state: { ...step.state, seats: Object.values(step.seats).filter(Boolean) },
        history: step.history,
        comments: [...earlier, ...stepsOf(round).commentsAt(step)],
      };
    },
  };
}

function playersOf(rounds, people) {
  const players = people.map(({ name }) => ({ name, hands: [] }));
  const byOccupant = new Map(people.flatMap(({ occupants }, at) => occupants.map((occupant) => [occupant, players[at]])));
  for (const round of rounds) {
    for (const [seat, occupant, after, moves, result] of round.hands) {
      byOccupant.get(occupant).hands.push({ round, seat, after, moves, result });
    }
  }
  for (const player of players) player.seat = player.hands.at(-1).seat;
  return players.sort((one, other) => one.seat - other.seat);
}

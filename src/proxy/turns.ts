/**
 * Node accepts one client in each turn of its event loop, and a busy turn serves every client that it already
 * has. Newcomers would then wait for minutes. So while clients are arriving, turns are kept short.
 */

/** More than the one client that a turn brings, so that the line gets shorter even if they never stop coming. */
const STARTS_IN_A_SHORT_TURN = 3;

export interface Turns {
  /** A client was accepted, so others may be waiting behind it. */
  noteArrival(): void;
  /** Calls `work` at once, unless clients are arriving. Work starts in the order in which it was given. */
  start(work: () => void): void;
}

export function createTurns(): Turns {
  const line: (() => void)[] = [];
  let arrived = false;
  let short = false;

  function endTurn(): void {
    short = arrived;
    arrived = false;
    if (short) setImmediate(endTurn);
    for (const work of line.splice(0, short ? STARTS_IN_A_SHORT_TURN : line.length)) work();
  }

  return {
    noteArrival() {
      if (!short) setImmediate(endTurn);
      short = true;
      arrived = true;
    },
    start(work) {
      if (short) line.push(work);
      else work();
    },
  };
}

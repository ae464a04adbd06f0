import { setImmediate as nextTurn } from 'node:timers/promises';
import t from 'tap';
import { createTurns } from '../../dist/proxy/turns.js';

t.test('requests start a few at a time while clients arrive, and all at once after', async (t) => {
  const turns = createTurns();
  const started = [];
  const ask = (n) => turns.start(() => started.push(n));
  ask(0);
  const counts = [started.length];
  turns.noteArrival();
  for (let n = 1; n < 20; n++) ask(n);
  for (const arrives of [true, false, false]) {
    await nextTurn();
    counts.push(started.length);
    if (arrives) turns.noteArrival();
  }
  ask(20);
  t.same(counts, [1, 4, 7, 20]);
  t.same(started, [...Array(21).keys()]);
});

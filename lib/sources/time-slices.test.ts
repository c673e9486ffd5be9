import { stat } from 'node:fs/promises';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { inSlices, waitForTimeSlice } from './time-slices';

let now = 0;
beforeEach(() => void vi.spyOn(performance, 'now').mockImplementation(() => now));
afterEach(async () => {
  // The shared slice ends with its turn.
  await new Promise((resolve) => setImmediate(resolve));
  vi.restoreAllMocks();
});

/** Gives the names of the work that was done in each turn of the event loop. */
async function byTurn(start) {
  const turns = [[]];
  let over = false;
  const count = () => over || (turns.push([]), setImmediate(count));
  setImmediate(count);
  await start((name, milliseconds) => {
    turns.at(-1).push(name);
    now += milliseconds;
  });
  over = true;
  return turns.filter((turn) => turn.length > 0);
}

/** Each comes in a callback of its own, and all in one turn, as requests on many sockets do. */
function arrive(names, answer) {
  const arrival = () => new Promise((resolve) => setImmediate(resolve));
  return Promise.all(
    names.map((name) =>
      arrival()
        .then(waitForTimeSlice)
        .then(() => answer(name)),
    ),
  );
}

describe('waitForTimeSlice', () => {
  it('lets quick requests through together', async () => {
    expect(await byTurn((work) => arrive([1, 2, 3], (name) => work(name, 1)))).toEqual([[1, 2, 3]]);
  });

  it('spreads slow ones over turns, in the order they came', async () => {
    const turns = await byTurn((work) => arrive([1, 2, 3, 4, 5], (name) => work(name, 6)));
    expect(turns).toEqual([[1, 2], [3, 4], [5]]);
  });

  it('serves those who wait before one whom I/O brings later', async () => {
    const turns = await byTurn((work) =>
      arrive([1, 2, 3], async (name) => {
        work(name, 11);
        if (name > 1) return;
        await stat('.');
        await waitForTimeSlice();
        work('later', 11);
      }),
    );
    expect(turns).toEqual([[1], [2], [3], ['later']]);
  });
});

describe('inSlices', () => {
  it('gives up the turn after each slice', async () => {
    expect(await byTurn((work) => inSlices([1, 2, 3], (name) => work(name, 6)))).toEqual([[1, 2], [3]]);
  });

  it('shares the turns among all long work', async () => {
    const turns = await byTurn((work) =>
      Promise.all(['abc', 'xyz'].map((names) => inSlices(names, (name) => work(name, 11)))),
    );
    expect(turns).toEqual([['a', 'x'], ['b'], ['y'], ['c'], ['z']]);
  });
});

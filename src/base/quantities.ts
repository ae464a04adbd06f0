/** Durations and sizes as people write them: `90s`, `1.5 h`, `32KB`, `256 MiB`. */

const DURATION_UNITS: ReadonlyArray<readonly [RegExp, number]> = [
  [/^(ms|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
  [/^(w|weeks?)$/, 604_800_000],
];

/** KB and KiB both mean 1,024 bytes, as they do on the devices whose limits these are. */
const SIZE_UNITS: ReadonlyArray<readonly [RegExp, number]> = [
  [/^(b|bytes?)?$/, 1],
  [/^k(i?b)?$/, 2 ** 10],
  [/^m(i?b)?$/, 2 ** 20],
  [/^g(i?b)?$/, 2 ** 30],
  [/^t(i?b)?$/, 2 ** 40],
];

function parseQuantity(text: string, units: typeof SIZE_UNITS): number | undefined {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)\s*([a-z]*)$/.exec(text.trim().toLowerCase()) ?? [];
  const factor = units.find(([spelling]) => spelling.test(unit))?.[1];
  return amount === undefined || factor === undefined ? undefined : Math.round(Number(amount) * factor);
}

/** In milliseconds. A bare number other than 0 has no unit, so it is not a duration. */
export function parseDuration(text: string): number | undefined {
  return text.trim() === '0' ? 0 : parseQuantity(text, DURATION_UNITS);
}

/** In bytes. */
export function parseSize(text: string): number | undefined {
  return parseQuantity(text, SIZE_UNITS);
}

function inLargestUnit(amount: number, units: ReadonlyArray<readonly [string, number]>): [number, string] {
  const [name, factor] = units.findLast(([, size]) => amount >= size) ?? units[0] ?? ['', 1];
  return [amount / factor, name];
}

export function formatSize(bytes: number): string {
  const [amount, unit] = inLargestUnit(bytes, [
    ['bytes', 1],
    ['KiB', 2 ** 10],
    ['MiB', 2 ** 20],
    ['GiB', 2 ** 30],
  ]);
  return `${Number(amount.toFixed(1))} ${unit}`;
}

/** Rounded down to one unit, for people: `3 hours`. */
export function formatDuration(ms: number): string {
  const [amount, unit] = inLargestUnit(ms, [
    ['millisecond', 1],
    ['second', 1000],
    ['minute', 60_000],
    ['hour', 3_600_000],
    ['day', 86_400_000],
  ]);
  const whole = Math.floor(amount);
  return `${whole} ${unit}${whole === 1 ? '' : 's'}`;
}

// Numbers for people.

/** @type {(value: number, low: number, high: number) => number} */
export const clamped = (value, low, high) => Math.max(low, Math.min(value, high));

/** @type {(value: number, digits: number) => number} */
export const rounded = (value, digits) => Number(value.toPrecision(digits));

/**
 * `value` to so many `digits`, though with all those before the point.
 * @type {(value: number, digits: number) => string}
 */
export function numberText(value, digits) {
  const size = Math.abs(value);
  return `${size >= 10 ** digits && size < 1e15 ? Math.round(value) : rounded(value, digits)}`;
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * The multiples of 1, 2 or 5 times a power of ten that divide a range into at most so many `parts`,
 * each at least `finest` long.
 * @type {(range: Pair, parts: number, finest?: number) => {value: number, text: string}[]}
 */
export function ticksIn(range, parts, finest = 0) {
  const low = Math.min(...range);
  const high = Math.max(...range);
  const least = Math.max(high / parts - low / parts, finest);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((lead) => lead * power >= 0.999 * least) ?? 10);
  const isPlain = step >= 1e-5 && Math.max(-low, high) < 1e7;
  const first = Math.ceil(low / step - 1e-6);
  const count = Math.floor(high / step + 1e-6) - first + 1;
  return Array.from({ length: count }, (_, at) => {
    const value = rounded((first + at) * step, 14);
    const text = isPlain || value === 0 ? `${value}` : value.toExponential().replace("e+", "e");
    return { value, text: text.replace(/^-/, "−") };
  });
}

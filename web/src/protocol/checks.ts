/** Small tests of JSON that the types cannot vouch for, and ways to combine them. */

export type Check = (value: unknown) => boolean;
export type Fields = Record<string, Check>;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The first field that does not fit. Any that `fields` does not name is ignored. */
export function misfit(value: Record<string, unknown>, fields: Fields): string | undefined {
  return Object.entries(fields).find(([field, fits]) => !fits(value[field]))?.[0];
}

export function optional(fits: Check): Check {
  return (value) => value === undefined || value === null || fits(value);
}

export function whole(least: number, most = Number.MAX_SAFE_INTEGER): Check {
  return (value) => Number.isInteger(value) && Number(value) >= least && Number(value) <= most;
}

export function matching(pattern: RegExp): Check {
  return (value) => typeof value === "string" && pattern.test(value);
}

export function list(fits: Check, least = 0, most = Infinity): Check {
  return (value) =>
    Array.isArray(value) && value.length >= least && value.length <= most && value.every(fits);
}

export function object(fields: Fields): Check {
  return (value) => isObject(value) && !misfit(value, fields);
}

export function oneOf(...known: unknown[]): Check {
  return (value) => known.includes(value);
}

/** An object with no field but these. As everywhere in the protocol, null counts as missing. */
export function only<T>(fields: Record<keyof T, Check>): Check {
  const checks = new Map<string, Check>(Object.entries(fields));
  return (value) =>
    isObject(value) &&
    Object.entries(value).every(([field, held]) => held === null || checks.get(field)?.(held));
}

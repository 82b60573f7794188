import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import type { Random } from "../../../chance";

/** The same numbers whenever `seed` is the same. */
export function seededBy(seed: string): Random {
  // Marsaglia's xorshift, whose state must not be 0.
  let state = new DataView(sha256(utf8ToBytes(seed)).buffer).getUint32(0) || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

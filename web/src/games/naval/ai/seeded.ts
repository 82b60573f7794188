import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import type { Random } from "../../../chance";

/** The same numbers whenever `seed` is the same. */
export function seededBy(seed: string): Random {
  let drawn = 0;
  return () => new DataView(sha256(utf8ToBytes(`${seed}/${drawn++}`)).buffer).getUint32(0) / 2 ** 32;
}

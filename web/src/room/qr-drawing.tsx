import { encode } from "uqr";

// The margin that the standard asks for, in modules.
const QUIET_ZONE = 4;

/** Dark on white in either theme: many scanners cannot read an inverted code. */
export function QrDrawing({ text, isLong = false }: { text: string; isLong?: boolean }) {
  const { size, data } = encode(text, { ecc: isLong ? "L" : "M", border: QUIET_ZONE });
  const modules = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg
      class={`qr-code ${isLong ? "is-long" : ""}`}
      style={{ "--modules": size }}
      viewBox={`0 0 ${size} ${size}`}
      role="img"
      aria-label="QR code of the link"
    >
      <path d={modules.join("")} />
    </svg>
  );
}

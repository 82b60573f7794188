import { Later, QR_DRAWING } from "../widgets/later";

export function QrCode(props: { text: string; isLong?: boolean }) {
  return <Later from={QR_DRAWING} part="The QR code" show={({ QrDrawing }) => <QrDrawing {...props} />} />;
}

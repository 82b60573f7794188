import type { Point } from "../../board";
import { extent, type Shape } from "../logic/shapes";
import { centre } from "./units";

/** A ship that is not straight: hulls along its rows and columns, and girders where it steps aslant. */
export function ShapedShip({ shape }: { shape: Shape }) {
  const has = (row: number, column: number) => shape.some((p) => p.row === row && p.column === column);
  const gap = (a: Point, b: Point) => Math.hypot(a.row - b.row, a.column - b.column);
  const beside = (a: Point) => shape.filter((b) => gap(a, b) === 1);
  const aslant = (a: Point) =>
    shape.filter((b) => gap(a, b) > 1 && gap(a, b) < 2 && !has(a.row, b.column) && !has(b.row, a.column));
  const xy = ({ row, column }: Point) => `${centre(column)} ${centre(row)}`;
  const joints = (others: (a: Point) => Point[]) =>
    shape.flatMap((a) => others(a).map((b) => `M${xy(a)}L${xy(b)}`)).join("");
  const hulls = joints((a) => [a, ...beside(a)]);
  const girders = joints(aslant);

  const { rows, columns } = extent(shape);
  const middle = { row: (rows - 1) / 2, column: (columns - 1) / 2 };
  const bridge = shape.reduce((best, point) => (gap(point, middle) < gap(best, middle) ? point : best));

  function fitting(point: Point) {
    const neighbours = beside(point);
    if (point === bridge) {
      return (
        <>
          <rect class="deck" x="-4.5" y="-4.5" width="9" height="9" rx="2.2" />
          <circle class="fitting" r="1.9" />
        </>
      );
    }
    if (neighbours.length > 1) return <circle class="deck" r="1.5" />;
    // The guns at the end of a hull point out to sea.
    const from = neighbours[0] ?? middle;
    const degrees = (Math.atan2(point.row - from.row, point.column - from.column) * 180) / Math.PI;
    return (
      <g transform={`rotate(${degrees}) translate(-1.5 0)`}>
        <path class="barrel" d="M0-1h6M0 1h6" />
        <circle class="deck" r="3" />
      </g>
    );
  }

  return (
    <>
      <path class="girder is-outline" d={girders} />
      <path class="pontoon is-outline" d={hulls} />
      <path class="girder" d={girders} />
      <path class="pontoon" d={hulls} />
      <path class="gangway" d={joints(beside) + girders} />
      {shape.map((point) => (
        <g key={xy(point)} transform={`translate(${xy(point)})`}>
          {fitting(point)}
        </g>
      ))}
    </>
  );
}

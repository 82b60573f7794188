const [WIDTH, HEIGHT, LEFT, MARGIN] = [300, 80, 36, 8];
// With more, the points run into each other on a phone.
const MOST_POINTS = 50;

/** A figure over the latest games, which are given oldest first. */
export function Chart({ title, unit, values }: { title: string; unit: string; values: readonly number[] }) {
  const shown = values.slice(-MOST_POINTS);
  if (shown.length === 0) return null;
  const [low, high] = [
    10 * Math.floor(Math.min(...shown) / 10),
    10 * Math.floor(Math.max(...shown) / 10 + 1),
  ];
  const x = (index: number) => LEFT + ((index + 0.5) / shown.length) * (WIDTH - LEFT);
  const y = (value: number) => HEIGHT - MARGIN - ((value - low) / (high - low)) * (HEIGHT - 2 * MARGIN);
  const say = (value: number) => `${Math.round(value)}${unit}`;
  const mean = shown.reduce((sum, value) => sum + value) / shown.length;
  return (
    <figure class="chart">
      <figcaption>
        <strong>{title}</strong>{" "}
        <span class="muted">
          {shown.length === 1
            ? `${say(mean)} in one game`
            : `${say(mean)} on average in ${shown.length} games`}
        </span>
      </figcaption>
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={`Oldest first: ${shown.map(say).join(", ")}`}
      >
        {[low, high].map((level) => (
          <g key={level}>
            <path class="chart-level" d={`M${LEFT} ${y(level)}H${WIDTH}`} />
            <text x={LEFT - 6} y={y(level)}>
              {say(level)}
            </text>
          </g>
        ))}
        <polyline points={shown.map((value, index) => `${x(index)},${y(value)}`).join(" ")} />
        {shown.map((value, index) => (
          <circle key={index} cx={x(index)} cy={y(value)} r="2.5" />
        ))}
      </svg>
    </figure>
  );
}

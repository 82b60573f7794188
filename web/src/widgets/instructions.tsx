/** Numbered instructions. */
export function Instructions({ steps }: { steps: readonly string[] }) {
  return (
    <ol class="instructions">
      {steps.map((step) => (
        <li key={step}>{step}</li>
      ))}
    </ol>
  );
}

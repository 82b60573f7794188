/** The menu's picture: a cruiser at dusk. */
export function Seascape() {
  // The sea runs on to the left of the picture, however wide its frame.
  const swell = "q10-6 20 0t20 0".repeat(32);
  return (
    <svg class="seascape" viewBox="0 0 400 130" aria-hidden="true">
      <circle class="seascape-sun" cx="292" cy="72" r="50" />
      <g class="seascape-ship">
        <path d="M72 88h150l112-7-24 29H84zM140 88V74h14V62h24v12h10V56h8V44h26v12h8v18h14v14z" />
        <path d="M104 88v-9h22v9zM256 87v-10h24v9z" />
        <path class="seascape-rig" d="M208 44V16M199 27h18M166 62V50M104 82l-20-5M278 80l26-9" />
        <path class="seascape-flag" d="M207 14l-17 4 17 4z" />
        <path class="seascape-ports" d="M201 51h16M110 97h170" />
      </g>
      <path class="seascape-far" d={`M-830 104${swell}V130H-830z`} />
      <path class="seascape-near" d={`M-810 115${swell}V130H-810z`} />
    </svg>
  );
}

import { render } from "preact";

render(<h1>Fleetfire</h1>, document.body);

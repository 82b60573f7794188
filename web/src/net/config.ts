import { signal } from "@preact/signals";
import type { AppConfig } from "../protocol";

/** The gateway's settings. These defaults stand in until it has answered. */
export const config = signal<AppConfig>({
  version: "",
  publicUrl: null,
  lanUrl: null,
  httpTimeoutSeconds: 10,
  handshakeTimeoutSeconds: 15,
  keepAliveSeconds: 30,
  joinRetryCount: 20,
  joinRetryDelayMs: 500,
  roomIdleTimeoutSeconds: 120,
  aiMoveDelayMs: 600,
  aiDecisionBudgetMs: 250,
  aiSeed: null,
});

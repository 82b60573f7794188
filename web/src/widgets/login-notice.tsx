import { needsLogin } from "../net/reachability";

/** Above every screen. A reload leads to the proxy's login, and an installed app has no button for one. */
export function LoginNotice() {
  if (!needsLogin.value) return null;
  return (
    <aside class="notice login-notice" aria-label="Login">
      <p role="alert">This site wants you to log in again. Your games are saved.</p>
      <button type="button" onClick={() => location.reload()}>
        Log in
      </button>
    </aside>
  );
}

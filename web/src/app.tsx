import { useLayoutEffect } from "preact/hooks";
import { Route, Router, Switch, useLocation, useSearch } from "wouter-preact";
import { appUrl } from "./net/address";
import { ComputerScreen } from "./screens/computer";
import { JoinScreen } from "./screens/join";
import { MenuScreen } from "./screens/menu";
import { QuickScreen } from "./screens/quick";
import { SeatScreen } from "./screens/seat";
import { LevelsScreen, SingleScreen } from "./screens/single";
import { TogetherScreen } from "./screens/together";
import { WatchScreen } from "./screens/watch";
import { carryRefused } from "./storage";
import { REVIEW, TOURNAMENT } from "./widgets/later";
import { LaterScreen } from "./widgets/later-screen";
import { LoginNotice } from "./widgets/login-notice";
import { ErrorPage } from "./widgets/page";

export function App() {
  return (
    <Router base={appUrl(".").pathname.replace(/\/$/, "")}>
      <LoginNotice />
      <Routes />
    </Router>
  );
}

function Routes() {
  const [path] = useLocation();
  const search = useSearch();
  useLayoutEffect(() => {
    carryRefused();
    window.scrollTo(0, 0);
  }, [path, search]);
  return (
    <Switch key={path}>
      <Route path="/" component={MenuScreen} />
      <Route path="/single" component={LevelsScreen} />
      <Route path="/single/:level">{({ level }) => <SingleScreen level={level} />}</Route>
      <Route path="/computer/:game/:level">
        {({ game, level }) => <ComputerScreen game={game} level={level} />}
      </Route>
      <Route path="/together/:size?">{({ size }) => <TogetherScreen size={size} />}</Route>
      <Route path="/join/:code">{({ code }) => <JoinScreen typed={code} />}</Route>
      <Route path="/room/:code/:seat">{({ code, seat }) => <SeatScreen roomCode={code} seat={seat} />}</Route>
      <Route path="/quick/:game">{({ game }) => <QuickScreen game={game} />}</Route>
      <Route path="/watch/:code">{({ code }) => <WatchScreen typed={code} />}</Route>
      <Route path="/t">
        <LaterScreen from={TOURNAMENT} show={({ NewTournamentScreen }) => <NewTournamentScreen />} />
      </Route>
      <Route<{ typed: string }> path="/t/:typed/:view?/:room?">
        {(address) => (
          <LaterScreen from={TOURNAMENT} show={({ TournamentScreen }) => <TournamentScreen {...address} />} />
        )}
      </Route>
      <Route path="/replay">
        <LaterScreen from={REVIEW} show={({ ReplayFileScreen }) => <ReplayFileScreen />} />
      </Route>
      <Route path="/replay/:code">
        {({ code }) => (
          <LaterScreen from={REVIEW} show={({ RoomReplayScreen }) => <RoomReplayScreen typed={code} />} />
        )}
      </Route>
      <Route path="/history">
        <LaterScreen from={REVIEW} show={({ HistoryScreen }) => <HistoryScreen />} />
      </Route>
      <Route path="/history/:id">
        {({ id }) => <LaterScreen from={REVIEW} show={({ PastGameScreen }) => <PastGameScreen id={id} />} />}
      </Route>
      <Route>
        <ErrorPage title="Uncharted waters">There is no page at this address.</ErrorPage>
      </Route>
    </Switch>
  );
}

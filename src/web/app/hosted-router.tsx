import { type ReactNode, startTransition, useEffect, useMemo, useRef, useState } from 'react';
import { createPath, type Location, NavigationType, type Navigator, Router, type To } from 'react-router-dom';

interface HistoryState {
  location: Location;
  type: NavigationType;
}

function currentState(type: NavigationType): HistoryState {
  const { pathname, search, hash } = window.location;
  const { state = null, key = 'default' } = history.state?.parapet ?? {};
  return { location: { pathname, search, hash, state, key }, type };
}

const hrefOf = (to: To): string => (typeof to === 'string' ? to : createPath(to));

/** Shares the browser's history with a host's router: it keeps the host's state, and follows the host's links. */
export function HostedRouter({ basename, children }: { basename: string; children: ReactNode }): ReactNode {
  const [visit, setVisit] = useState(() => currentState(NavigationType.Pop));
  const isOwnMove = useRef(false);

  const navigator = useMemo<Navigator>(() => {
    const move =
      (method: 'pushState' | 'replaceState', type: NavigationType) => (to: To, state?: unknown) => {
        isOwnMove.current = true;
        history[method]({ ...history.state, parapet: { state, key: String(Math.random()) } }, '', hrefOf(to));
        isOwnMove.current = false;
        startTransition(() => setVisit(currentState(type)));
      };
    return {
      createHref: hrefOf,
      go: (delta) => history.go(delta),
      push: move('pushState', NavigationType.Push),
      replace: move('replaceState', NavigationType.Replace),
    };
  }, []);

  useEffect(() => {
    const follow = (): void => {
      const isInside = `${location.pathname}/`.startsWith(`${basename}/`);
      if (isInside && !isOwnMove.current) startTransition(() => setVisit(currentState(NavigationType.Pop)));
    };
    // Only the Navigation API reports another router's pushState.
    const { navigation } = window as { navigation?: EventTarget };
    const [source, event] = navigation ? [navigation, 'currententrychange'] : [window, 'popstate'];
    source.addEventListener(event, follow);
    return () => source.removeEventListener(event, follow);
  }, [basename]);

  return (
    <Router basename={basename} location={visit.location} navigationType={visit.type} navigator={navigator}>
      {children}
    </Router>
  );
}

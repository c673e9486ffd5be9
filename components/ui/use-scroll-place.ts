import { useLayoutEffect, type RefObject } from 'react';

// A browser restores only the window's scroll position, and here it is always an element that scrolls.
const places = new Map<string, number>();
let returnedTo: string | null = null;

/** For the frame around every screen: it must listen before Next does, which may draw the page at once. */
export function useHistoryReturns(): void {
  useLayoutEffect(() => {
    const note = (): unknown => (returnedTo = location.href);
    addEventListener('popstate', note);
    return () => removeEventListener('popstate', note);
  }, []);
}

/**
 * Scrolls to the top at first and when `content` changes or, after Back and Forward, to where the user was.
 * What scrolls is the element itself, or its ancestor that matches `within`.
 */
export function useScrollPlace(element: RefObject<HTMLElement | null>, { content = '', within = '*' }): void {
  useLayoutEffect(() => {
    const scroller = element.current?.closest(within);
    if (!scroller) return;
    scroller.scrollTop = (returnedTo === location.href && places.get(returnedTo)) || 0;
    returnedTo = null;
    const remember = (): unknown => places.set(location.href, scroller.scrollTop);
    remember();
    scroller.addEventListener('scroll', remember);
    return () => scroller.removeEventListener('scroll', remember);
  }, [element, content, within]);
}

import { type RefObject, useEffect, useRef } from "react";

const SLACK_PX = 24;

/**
 * Keeps the end of a growing column in view, from `follow()` or a scroll to the end until the user
 * scrolls up.
 */
export function useFollowOutput(startsAtEnd: boolean): {
  column: RefObject<HTMLDivElement | null>;
  follow(): void;
} {
  const column = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(startsAtEnd);
  useEffect(() => {
    const element = column.current as HTMLDivElement;
    let lastY = scrollY;
    const notePosition = (): void => {
      const isAtEnd = element.getBoundingClientRect().bottom <= innerHeight + SLACK_PX;
      if (scrollY !== lastY && isAtEnd) isFollowing.current = true;
      else if (scrollY < lastY) isFollowing.current = false;
      lastY = scrollY;
    };
    // A smooth scroll starts with steps smaller than the slack, which new output would undo.
    const noteWheel = ({ deltaY }: WheelEvent): void => {
      if (deltaY < 0) isFollowing.current = false;
    };
    const observer = new ResizeObserver(() => {
      notePosition();
      if (isFollowing.current) element.scrollIntoView({ block: "end" });
      lastY = scrollY;
    });
    const listening = new AbortController();
    addEventListener("scroll", notePosition, { signal: listening.signal });
    addEventListener("wheel", noteWheel, { signal: listening.signal, passive: true });
    observer.observe(element);
    return () => {
      listening.abort();
      observer.disconnect();
    };
  }, []);
  return { column, follow: () => (isFollowing.current = true) };
}

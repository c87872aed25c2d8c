"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { useHotkeys } from "react-hotkeys-hook";
import { NAVIGATION } from "./navigation";

/** A single key, which does nothing while typing, while a dialog or menu is open, or straight after `g`. */
export function useKey(key: string, press: () => unknown, enabled = true): void {
  // Whether a symbol needs Shift depends on the keyboard.
  useHotkeys(/\w/.test(key) ? key : [key, `shift+${key}`], () => void press(), {
    enabled,
    useKey: true,
    preventDefault: true,
    ignoreEventWhen: (event) => event.defaultPrevented || overlayIsOpen(),
  });
}

function overlayIsOpen(): boolean {
  return document.querySelector('[role="dialog"], [role="menu"]') !== null;
}

const SEQUENCE_MS = 1200;

/** `g` and then a page's key. It listens first and claims the second key, so that `g a` never means "approve". */
export function useGoToKeys(): void {
  const router = useRouter();
  useEffect(() => {
    let armedUntil = 0;
    function onKeyDown(event: KeyboardEvent): void {
      const typing =
        event.target instanceof Element && event.target.closest("input, textarea, select, [contenteditable]");
      if (typing || event.metaKey || event.ctrlKey || event.altKey || overlayIsOpen()) return;
      const armed = event.timeStamp < armedUntil;
      armedUntil = !armed && event.key === "g" ? event.timeStamp + SEQUENCE_MS : 0;
      if (!armed) return;
      event.preventDefault();
      const destination = NAVIGATION.find(({ key }) => key === event.key);
      if (destination) router.push(destination.href);
    }
    window.addEventListener("keydown", onKeyDown, { capture: true });
    return () => window.removeEventListener("keydown", onKeyDown, { capture: true });
  }, [router]);
}

// Keeping the keyboard's place when the control that has it is replaced, hidden or disabled.

const PASSING = "dialog, #toasts, #cue";

let place = null;

const usable = (element) => element?.isConnected && !element.disabled && element.checkVisibility();

function ancestors(element) {
  return element === document.body ? [] : [element, ...ancestors(element.parentElement)];
}

/** Never on to a neighbouring button, which a second Enter would then press. */
function restore() {
  const active = document.activeElement;
  if (!place || (active !== document.body && usable(active))) return;
  const twin = place.key && document.querySelector(`[data-key="${CSS.escape(place.key)}"]`);
  const heir = [twin, ...place.ancestors].find(usable);
  if (heir && heir.tabIndex < 0) heir.tabIndex = -1;
  heir?.focus({ preventScroll: true });
}

addEventListener("focusin", ({ target }) => {
  if (target.closest?.(PASSING) === null) place = { key: target.dataset.key, ancestors: ancestors(target) };
});
addEventListener("pointerdown", ({ target }) => target.closest(PASSING) || (place = null));
new MutationObserver(restore).observe(document.body, {
  subtree: true,
  childList: true,
  attributeFilter: ["disabled", "hidden", "open"],
});

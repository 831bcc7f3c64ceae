// Building the page. Strings only ever become text, so a name cannot become markup.

const TOAST_MS = 8000;

export const $ = (selector, within = document) => within.querySelector(selector);

/**
 * Make an element: h("button", {class: "primary", onclick}, "Save").
 * Attributes and children that are null, undefined or false are left out.
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (present(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter(present));
  return element;
}

/** Replace an element's children. The focus goes back to the control with the same `data-key`. */
export function fill(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...children.flat().filter(present));
  if (key) $(`[data-key="${CSS.escape(key)}"]`, parent)?.focus();
}

/** Show a passing message in the page's `#toasts`, in place of the last one, with any buttons after it. */
export function toast(message, { error = false, buttons = [] } = {}) {
  const close = h("button", { class: "small quiet", "aria-label": "Dismiss", onclick: () => note.remove() }, "×");
  const note = h("div", { class: error ? "toast error" : "toast" }, h("span", {}, message), buttons, close);
  fill($("#toasts"), note);
  const expire = () => (note.matches(":hover, :focus-within") ? setTimeout(expire, TOAST_MS) : note.remove());
  setTimeout(expire, TOAST_MS * (error ? 2 : 1));
}

/** Wrap an async event handler, so that its failure is shown to the user. */
export function reporting(action) {
  return async (...args) => {
    try {
      return await action(...args);
    } catch (error) {
      toast(error.message, { error: true });
    }
  };
}

function present(value) {
  return value !== null && value !== undefined && value !== false;
}

// What a widget needs of its page: keys, one action for a double click, and news of its thread.
const POLL = 150; // Milliseconds.
const WATCH = 2000;
const PATIENCE = 4000; // A question or its reply can be lost, and is then asked again.
const ONCE = ".gemsim-once";
const OPENS = ".gemsim-opens"; // A button that adds to its panel, perhaps below the window's edge.

function render({ model, el }) {
  // The kernel answers in order, so a reply means that it has dealt with every earlier click.
  let askedAt = -Infinity;
  const ask = (button) => model.send({ button });
  const askForNews = () => {
    if (performance.now() - askedAt < PATIENCE) return;
    askedAt = performance.now();
    try {
      ask(null);
    } catch {
      askedAt = Infinity; // The kernel has been restarted.
    }
  };
  const poll = setInterval(() => model.get("busy") && askForNews(), POLL);

  // Files may have been edited or added while the user was elsewhere.
  const isShown = () => !document.hidden && el.closest(".gemsim")?.offsetParent;
  const watch = setInterval(() => model.get("watchful") && isShown() && askForNews(), WATCH);
  const onEnter = (event) => {
    if (event.target.matches?.(".gemsim-files") && isOwn(event)) askForNews();
  };

  const unanswered = new Map();
  const onReply = ({ button }) => {
    if (button === null) askedAt = -Infinity;
    if (unanswered.get(button)?.matches(OPENS)) el.closest(".gemsim").scrollIntoView();
    unanswered.delete(button);
  };
  model.on("msg:custom", onReply);

  const isOwn = ({ target }) => {
    const panel = el.closest(".gemsim");
    return panel !== null && target.closest?.(".gemsim") === panel;
  };

  // A second click would act on something that the user has not seen yet.
  const onClick = (event) => {
    const control = isOwn(event) && event.target.closest(`${ONCE}, .gemsim-surface`);
    if (!control) return;
    if (event.detail > 1 || [...unanswered.values()].includes(control)) {
      event.stopPropagation();
    } else if (control.matches(ONCE)) {
      const button = Math.random();
      unanswered.set(button, control);
      setTimeout(() => ask(button));
    }
  };

  // Keys pressed in a control belong to it, and not to the notebook's shortcuts.
  const onKey = (event) => {
    if (!isOwn(event) || !event.target.matches("select, button")) return;
    if (event.ctrlKey || event.metaKey || event.key === "Escape") return;
    if (event.key === "Enter" && event.shiftKey) return;
    event.stopPropagation();
    if (event.key === "Enter" && event.repeat && event.target.matches(ONCE)) event.preventDefault();
  };

  window.addEventListener("click", onClick, true);
  window.addEventListener("keydown", onKey, true);
  document.addEventListener("pointerenter", onEnter, true);
  return () => {
    clearInterval(poll);
    clearInterval(watch);
    document.removeEventListener("pointerenter", onEnter, true);
    model.off("msg:custom", onReply);
    window.removeEventListener("click", onClick, true);
    window.removeEventListener("keydown", onKey, true);
  };
}

export default { render };

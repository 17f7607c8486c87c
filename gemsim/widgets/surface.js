// Shows the SVG that Python draws, and reports the moves that are chosen on it or from its list.
function render({ model, el }) {
  const draw = () => (el.innerHTML = model.get("svg"));
  draw();
  model.on("change:svg", draw);
  const send = (move, pick) => model.send({ move, pick, stamp: model.get("stamp") });

  el.addEventListener("click", (event) => {
    const target = event.target.closest("[data-move], [data-pick]");
    const { move = null, pick = "" } = target ? target.dataset : {};
    send(move, pick);
  });

  const onKey = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey) return;
    if (!event.target.matches?.(".gemsim-moves select")) return;
    if (event.target.closest(".gemsim") !== el.closest(".gemsim")) return;
    event.preventDefault();
    // The move is sent by name, since the list's own news of its value may still be queued.
    const move = event.target.selectedOptions[0]?.dataset.value;
    if (move && !event.repeat) send(decodeURIComponent(move), "");
  };
  window.addEventListener("keydown", onKey, true);
  return () => window.removeEventListener("keydown", onKey, true);
}

export default { render };

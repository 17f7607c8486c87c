// Shows the SVG that Python draws, and reports clicks on its targets.
function render({ model, el }) {
  const draw = () => (el.innerHTML = model.get("svg"));
  draw();
  model.on("change:svg", draw);

  el.addEventListener("click", (event) => {
    const target = event.target.closest("[data-move], [data-pick]");
    const { move = null, pick = "" } = target ? target.dataset : {};
    model.send({ move, pick, stamp: model.get("stamp") });
  });

  // Keys pressed in a control belong to it, and not to the notebook's shortcuts.
  const onKey = (event) => {
    const panel = el.closest(".gemsim");
    if (!panel || event.target.closest?.(".gemsim") !== panel) return;
    if (!event.target.matches("select, button") || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape" || (event.key === "Enter" && event.shiftKey)) return;
    event.stopPropagation();
    if (event.key === "Enter" && event.target.matches(".gemsim-moves select")) {
      // The move is sent by name, since the list's own news of its value may still be queued.
      event.preventDefault();
      const move = event.target.selectedOptions[0]?.dataset.value;
      if (move) model.send({ move: decodeURIComponent(move), pick: "", stamp: model.get("stamp") });
    }
  };
  window.addEventListener("keydown", onKey, true);
  return () => window.removeEventListener("keydown", onKey, true);
}

export default { render };

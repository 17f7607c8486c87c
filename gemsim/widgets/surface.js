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
    panel.setAttribute("data-lm-suppress-shortcuts", "true");
    const list = event.target.closest(".gemsim-moves");
    if (event.key === "Enter" && list && event.target.matches("select")) {
      event.preventDefault();
      list.querySelector("button").click();
    }
  };
  window.addEventListener("keydown", onKey, true);
  return () => window.removeEventListener("keydown", onKey, true);
}

export default { render };

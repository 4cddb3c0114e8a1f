// Shows HTML that the server rendered, and reports what is done with its `data-act` elements. See `view` in widgets.py.

const unacknowledged = new Map();
let lastNumber = 0;

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(":scope > .ws") ?? parentElement.appendChild(document.createElement("div"));
  root.className = "ws";
  const queue = (unacknowledged.get(data.key) ?? []).filter((action) => action.number > data.handled);
  unacknowledged.set(data.key, queue);
  if (root.html !== data.html) draw(root, data.html);

  const act = (element, byKey = false) => {
    const { act: name, value, selected, ahead } = element.dataset;
    const item = byKey && ahead !== undefined ? null : element.dataset.item;
    const picks = selected === undefined ? [] : ticked(root);
    const list = element.closest(".mover")?.querySelector("select");
    queue.push({
      number: (lastNumber = Math.max(lastNumber + 1, Date.now())),
      name,
      value: value ?? list?.value ?? "",
      items: item ? [item] : picks.map((box) => box.value),
    });
    setTriggerValue("actions", [...queue]);
    for (const box of picks) box.checked = false;
    if (list) {
      list.selectedIndex = 0;
      list.blur();
    }
    if (["page", "like", "also", "only"].includes(name)) document.querySelector("[data-testid=stMain]").scrollTo({ top: 0 });
    count(root);
  };

  root.onclick = ({ target, detail }) => {
    const button = target.closest("button");
    // The second half of a double click lands on whatever the first has brought there.
    if (detail > 1 && ["open", "like", "also", "finish", "answer"].includes(button?.dataset.act)) return;
    if (button?.dataset.act) act(button);
    if (button?.dataset.pick) {
      const boxes = [...button.closest(button.dataset.pick).querySelectorAll(".pick")];
      const all = boxes.every((box) => box.checked);
      for (const box of boxes) box.checked = !all;
      count(root);
    }
  };
  root.onchange = () => count(root);
  root.onkeydown = (event) => {
    if (event.key !== "Enter" || !event.target.matches(".mover select") || !event.target.value) return;
    event.preventDefault();
    act(event.target.parentElement.querySelector("button"));
  };

  const press = (event) => {
    // Not left to Streamlit's cleanup, which also runs between two quick drawings: a key pressed then would be lost.
    if (!root.isConnected) return document.removeEventListener("keydown", press);
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (event.target.closest("input, textarea, select, [role=dialog]")) return;
    // Enter belongs to the link or button that has the focus. A tick box has the space bar.
    if (event.key === "Enter" && event.target.closest("a, button:not([role=checkbox]), summary")) return;
    const key = event.key.toLowerCase();
    const button = [...root.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
    if (!button) return;
    event.preventDefault();
    if (button.matches("select")) return button.focus();
    if (event.target.matches("a, button:not([role=checkbox])")) event.target.blur();
    // Undo may be needed for a step that the server has yet to show.
    if (!button.disabled || queue.length) act(button, true);
  };
  document.removeEventListener("keydown", root.press);
  document.addEventListener("keydown", (root.press = press));
}

function draw(root, html) {
  const kept = new Set(ticked(root).map((box) => box.value));
  const controls = () => [...root.querySelectorAll("button, input, select")];
  const focused = controls().indexOf(document.activeElement);
  const purpose = focused < 0 ? null : document.activeElement.dataset.key;
  const scene = () => root.querySelector("[data-scene]")?.dataset.scene;
  const before = scene();
  root.innerHTML = root.html = html;
  // The field that chose a collection or added a label would go on swallowing the shortcuts.
  if (scene() !== before && document.activeElement.matches("input, textarea")) document.activeElement.blur();
  for (const box of root.querySelectorAll(".pick")) box.checked = kept.has(box.value);
  (controls().find((each) => purpose && each.dataset.key === purpose) ?? controls()[focused])?.focus({ preventScroll: true });
  for (const frame of root.querySelectorAll("iframe")) frame.onload = () => fit(frame);
  count(root);
}

function ticked(root) {
  return [...root.querySelectorAll(".pick:checked")];
}

function count(root) {
  const number = ticked(root).length;
  for (const place of root.querySelectorAll("[data-count]")) place.textContent = `${number} selected`;
  for (const control of root.querySelectorAll("[data-selected]")) control.disabled = !number;
}

function fit(frame) {
  const page = frame.contentDocument.documentElement;
  new ResizeObserver(() => (frame.style.height = `${page.offsetHeight + 2}px`)).observe(page);
}

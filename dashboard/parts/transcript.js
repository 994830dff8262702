// The turns arrive as escaped HTML. Only those that changed are drawn again.
export default function ({ data, parentElement, setTriggerValue }) {
  const list = parentElement.querySelector(".transcript");
  const drawn = list.drawn ?? [];
  let same = 0;
  while (same < drawn.length && drawn[same] === data.turns[same]) same++;
  while (list.children.length > same) list.lastElementChild.remove();
  list.insertAdjacentHTML("beforeend", data.turns.slice(same).join(""));
  list.drawn = data.turns;

  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const shown = list.children[data.shown];
  shown?.setAttribute("aria-current", "true");
  const reveal = () => {
    if (!shown) return;
    const bottom = shown.offsetTop + shown.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, bottom), shown.offsetTop);
  };
  reveal();
  list.resized?.disconnect();
  list.resized = new ResizeObserver(reveal);
  list.resized.observe(list);

  list.onclick = list.onkeydown = (event) => {
    const turn = event.target.closest("[data-turn]");
    if (turn && (event.type === "click" || event.key === "Enter")) setTriggerValue("picked", Number(turn.dataset.turn));
  };
}

// Notices: the answers to presses. A success leaves by itself. A refusal stays until it is dismissed,
// until the next press, or until what it speaks of is over.
"use strict";

const notices = (() => {
  const shelf = document.getElementById("notice");
  const readingTime = 3000;
  const shownAt = new WeakMap();

  function offerDismissal(notice) {
    if (!notice.matches(".refused")) return;
    const dismiss = document.createElement("button");
    dismiss.textContent = "Dismiss";
    dismiss.addEventListener("click", () => notice.remove());
    notice.append(dismiss);
  }

  // kind is "", "waiting" or "refused". code names the state that it speaks of.
  function rewrite(notice, text, kind = "", code = "") {
    notice.className = `notice ${kind}`;
    notice.textContent = text;
    notice.dataset.code = code;
    offerDismissal(notice);
    shownAt.set(notice, Date.now());
    shelf.append(notice);
    return notice;
  }

  function clear() {
    for (const notice of shelf.querySelectorAll(".notice:not(.waiting)")) notice.remove();
  }

  for (const notice of shelf.children) offerDismissal(notice);
  shelf.addEventListener("animationend", (event) => event.target.remove());
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !ime.used(event)) clear();
  });
  document.addEventListener("oriel:beat", () => {
    const over = document.querySelector("[data-over]").dataset.over.split(" ");
    for (const notice of [...shelf.children]) {
      const read = Date.now() > (shownAt.get(notice) ?? 0) + readingTime;
      if (read && notice.dataset.code && over.includes(notice.dataset.code)) notice.remove();
    }
  });

  const add = (...said) => rewrite(document.createElement("p"), ...said);
  const carried = sessionStorage.getItem("notice");
  sessionStorage.removeItem("notice");
  if (carried) add(carried);

  return { add, rewrite, clear, carry: (text) => sessionStorage.setItem("notice", text) };
})();

// Sends the forms, and shows each answer whether or not its form is still on the page.
"use strict";

(() => {
  const slowAfter = 400;
  const underWay = new Set(); // by what they send, since a redraw may replace a form
  const unanswered = new Map(); // the ids of presses that may or may not have been done
  let leaving = false;

  const newID = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

  async function send(address, body, id) {
    const response = await fetch(address, { method: "POST", body, headers: { "HX-Request": "true", "Oriel-Press": id } });
    const parts = document.createElement("template");
    parts.innerHTML = await response.text();
    return { response, parts: parts.content };
  }

  // Beside its notice, an answer may bring elements that take the place of those with their ids.
  function place(parts) {
    for (const part of [...parts.children].filter((element) => element.id)) {
      document.getElementById(part.id)?.replaceWith(part);
      htmx.process(part);
      if (part.matches("[data-reveal]")) part.scrollIntoView({ block: "nearest" });
    }
  }

  async function press(form, body, sameness) {
    const id = unanswered.get(sameness) ?? newID();
    const { slow = "Waiting for Oriel…", then } = form.dataset;
    const notice = document.createElement("p");
    const late = setTimeout(() => notices.rewrite(notice, slow, "waiting"), slowAfter);
    unanswered.set(sameness, id);
    notices.clear();
    const { response, parts } = await send(form.getAttribute("action"), body, id).catch(() => ({}));
    clearTimeout(late);
    const said = parts?.querySelector(".notice[data-code]");
    if (!said) { // a proxy's error page is not Oriel's to show
      const why = response ? `The answer was ${response.status} ${response.statusText}` : "Oriel did not answer";
      notices.rewrite(notice, `${why}, so that may not have been done. Look at Activity before you press again.`, "refused");
      return;
    }
    unanswered.delete(sameness);
    notices.rewrite(notice, said.textContent, said.matches(".refused") ? "refused" : "", said.dataset.code);
    if (response.ok) document.dispatchEvent(new CustomEvent("oriel:done", { detail: { form, body } }));
    if (response.status === 401) {
      notices.carry("You were signed out, so that was not done.");
      drafts.signedOut();
    } else if (response.ok && then) {
      notices.carry(said.textContent);
      sessionStorage.setItem("led-by", form.getAttribute("action"));
      location.assign(then);
    } else {
      aim.whenCalm(() => {
        place(parts);
        document.dispatchEvent(new CustomEvent("oriel:placed", { detail: { form, ok: response.ok } }));
      });
    }
  }

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (form.method !== "post" || form.matches("[data-stop]")) return;
    const fields = new FormData(form, event.submitter);
    const sameness = JSON.stringify([form.getAttribute("action"), ...fields], (_, value) => (value instanceof File ? [value.name, value.lastModified] : value));
    if (leaving || underWay.has(sameness) || (form.dataset.confirm && !confirm(form.dataset.confirm))) {
      event.preventDefault();
      return;
    }
    if (!form.matches("[data-press]")) { // it signs in or out, and so loads a page
      leaving = true;
      setTimeout(() => (leaving = false), 5000); // the load may be given up
      return;
    }
    event.preventDefault();
    underWay.add(sameness);
    form.ariaBusy = "true";
    await press(form, form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields), sameness);
    form.ariaBusy = null;
    underWay.delete(sameness);
  });

  addEventListener("pageshow", () => (leaving = false));
  for (const field of document.querySelectorAll("[name=press]")) field.remove(); // they are for a browser without script
  if (document.body.dataset.posted) history.replaceState(null, "", document.body.dataset.posted); // so that a reload sends nothing
})();

// Drafts: what is being typed survives a redraw, and what was sent is cleared away. In a form with the note "unsaved" it also
// survives a reload, Back and a sign-out, for as long as the tab lives. It stays with the version that it was made from, the
// form's field "seen", so that a save can never pass it off as made from a later one.
"use strict";

const drafts = (() => {
  const room = 1_000_000; // characters in all of a tab's drafts; past it the oldest go
  const keepable = ":is(textarea, select, input:not([type]))[name]:not([data-secret])"; // no password, and no tick that allows something
  const edited = new WeakSet();
  const restored = new WeakSet();

  const editors = () => [...document.querySelectorAll("form:has(.unsaved)")];
  const isEdited = (form) => [...form.elements].some((field) => edited.has(field));
  const shelf = () => new Map(JSON.parse(sessionStorage.getItem("drafts")));

  // A draft belongs to its page. The notes' editor that Undo opens on another screen keeps its draft for the page of those notes.
  function keyOf(form) {
    const action = form.getAttribute("action");
    const elsewhere = action === "/notes" && location.pathname !== action;
    const [path, query] = elsewhere ? [action, { title: form.elements.title.value }] : [location.pathname, location.search];
    return [path, new URLSearchParams(query), action, form.getAttribute("id")].join(" ");
  }

  // Without a draft, put drops the form's.
  function put(form, draft) {
    const all = shelf();
    all.delete(keyOf(form));
    const list = draft ? [...all, [keyOf(form), draft]] : [...all];
    while (JSON.stringify(list).length > room) list.shift();
    sessionStorage.setItem("drafts", JSON.stringify(list));
    if (!draft) delete form.dataset.unsaved;
  }

  // A field that he has left alone is not part of the draft, and goes on showing what is saved.
  function keep(form) {
    const draft = shelf().get(keyOf(form)) ?? { seen: form.elements.seen?.value, fields: {} };
    for (const field of form.querySelectorAll(keepable)) {
      if (edited.has(field) || (field.matches("input") && field.value !== field.defaultValue)) draft.fields[field.name] = field.value;
    }
    if (Object.keys(draft.fields).length) put(form, draft);
  }

  function restore(form) {
    const draft = shelf().get(keyOf(form));
    restored.add(form);
    if (!draft) return;
    const fields = [...form.querySelectorAll(keepable)].filter(({ name, value }) => (draft.fields[name] ?? value) !== value);
    if (!fields.length) return put(form);
    for (const field of fields) {
      if (field.options && ![...field.options].some(({ value }) => value === draft.fields[field.name])) continue;
      field.value = draft.fields[field.name];
      edited.add(field);
    }
    for (const field of fields.filter((one) => edited.has(one))) field.dispatchEvent(new Event("input", { bubbles: true }));
    const { seen } = form.elements;
    form.dataset.unsaved = seen?.value === draft.seen ? "" : "behind";
    if (seen) seen.value = draft.seen;
    for (let fold = form.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  }

  document.addEventListener("input", ({ target }) => {
    edited.add(target);
    if (editors().includes(target.form)) keep(target.form);
  });

  Idiomorph.defaults.callbacks.beforeAttributeUpdated = (name, element) => {
    if (["open", "aria-busy", "data-unsaved"].includes(name)) return false; // a fold is the reader's to open
    if (!["value", "checked", "selected"].includes(name)) return true;
    return !(element.matches("[name=seen]") ? isEdited(element.form) : edited.has(element.closest("input, select, textarea")));
  };

  document.addEventListener("oriel:done", ({ detail: { form, body } }) => {
    if (body.has("test")) return; // what was tried is still to be saved
    const sent = (field) => field.disabled || !field.matches("textarea, input:not([type])") || body.get(field.name) === field.value;
    if ([...form.elements].every(sent)) { // or he has begun to type the next
      for (const field of form.elements) edited.delete(field);
      if (form.matches("[data-clear]")) form.reset();
    }
    if (!form.querySelector(".unsaved")) return;
    put(form);
    if (isEdited(form)) keep(form);
  });

  // An answer may bring the version that is now saved. After a save, what he typed meanwhile is made from that one.
  // After a refusal the stored draft stays behind, so that a later visit shows him again what he would replace.
  document.addEventListener("oriel:placed", ({ detail: { form, ok } }) => {
    for (const editor of editors()) restored.add(editor); // one that the answer has drawn holds what he has just asked for
    if (ok && editors().includes(form) && shelf().has(keyOf(form))) put(form, { ...shelf().get(keyOf(form)), seen: form.elements.seen?.value });
    for (const editor of editors().filter((other) => keyOf(other) === keyOf(form))) {
      if (editor !== form) inherit(editor, form);
      if (!ok && editor.elements.seen && shelf().has(keyOf(editor))) editor.dataset.unsaved = "";
    }
  });

  // An editor that an answer has drawn anew gets what was typed while that answer was on its way.
  function inherit(editor, old) {
    for (const field of editor.querySelectorAll(keepable)) {
      if (!edited.has(old.elements[field.name])) continue;
      field.value = old.elements[field.name].value;
      edited.add(field);
    }
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-discard]");
    if (link) put(link.closest("form"));
  });

  const restoreNew = () => editors().filter((form) => !restored.has(form)).forEach(restore);
  for (const name of ["DOMContentLoaded", "htmx:afterSettle"]) document.addEventListener(name, restoreNew);
  // A page that the browser kept for Back may hold a draft that has since been saved or discarded.
  addEventListener("pageshow", ({ persisted }) => persisted && editors().length && location.reload());

  return {
    edited,
    // With a draft, the sign-in is asked for at this address, to which it then leads back.
    signedOut: () => location.replace(editors().some((form) => shelf().has(keyOf(form))) ? location.pathname + location.search : "/"),
  };
})();

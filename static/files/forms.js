// What forms do beside sending: counting characters, choosing a console, and keys.
"use strict";

(() => {
  const { edited } = drafts;

  document.addEventListener("oriel:done", ({ detail: { form, body } }) => {
    const list = form.closest("[hx-get]");
    if (list && !body.has("test")) htmx.trigger(list, "refetch"); // to show the value as Oriel read it
  });

  // A box with data-room says how many more characters it takes, as Oriel counts them.
  function showRoom(box) {
    if (!box.nextElementSibling?.matches(".room")) box.after(Object.assign(document.createElement("small"), { className: "room" }));
    const left = box.dataset.room - [...box.value.normalize().trim()].length;
    const characters = `${Math.abs(left).toLocaleString("en")} character${Math.abs(left) === 1 ? "" : "s"}`;
    box.nextElementSibling.textContent = `${characters} ${left < 0 ? "too many" : "left"}`;
    box.nextElementSibling.classList.toggle("over", left < 0);
  }

  const showRooms = () => document.querySelectorAll("[data-room]").forEach(showRoom);
  for (const name of ["input", "oriel:done", "oriel:placed"]) document.addEventListener(name, showRooms);
  showRooms();

  // Words that name one console or camera choose it, unless he has chosen one himself.
  function chooseNamed(choice, words) {
    const fold = (text) => ` ${text.normalize("NFKC").toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;
    const tight = (text) => fold(text).replaceAll(" ", "");
    const among = (name) => tight(name) && new RegExp(`${fold(name).trimEnd()}([ 을를이가은는도만로으에랑와과의좀]|카메라)`).test(fold(words)); // Korean joins its particles on
    const inside = (name, other) => tight(other) !== tight(name) && tight(other).includes(tight(name)) && tight(words).includes(tight(other));
    const longest = [...choice.options].filter(({ value }) => among(value) && ![...choice.options].some((other) => inside(value, other.value)));
    if (edited.has(choice)) return;
    choice.value = (longest.length === 1 ? longest[0] : (choice.querySelector("[selected]") ?? choice.options[0])).value;
  }

  document.getElementById("words")?.addEventListener("input", ({ target }) => {
    for (const choice of target.form.querySelectorAll("select")) chooseNamed(choice, target.value);
  });

  // A link with data-fill puts a value into a field, and leaves the rest of its form as it was typed.
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-fill]");
    if (!link) return;
    event.preventDefault();
    const field = document.getElementById(link.dataset.fill);
    field.value = link.dataset.value;
    ([...field.form.elements].find((other) => other.required && !other.value) ?? field).focus();
  });

  // Ctrl+Enter or Cmd+Enter presses a text box's first button, which never allows anything.
  document.addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, target } = event;
    if (key === "Enter" && (ctrlKey || metaKey) && !ime.took(event) && target.matches("textarea")) target.form.querySelector("button").click();
  });
})();

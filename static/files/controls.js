// The owner's controls: keys, fingers and gamepads, read into one controller state.
// Which key is which control is written once, in the markup that shows it.
"use strict";

const controls = (() => {
  const stickDeadZone = 0.12;
  const triggerDeadZone = 0.05;
  const arrowReach = 0.38; // of a direction, past which its arrow is pressed: eight equal sectors
  // In the order of the Gamepad API's standard mapping. Browsers put a PlayStation pad's touchpad after it.
  const gamepadButtons = "cross circle square triangle l1 r1 l2 r2 create options l3 r3 up down left right ps touchpad".split(" ");
  const board = document.getElementById("drive");

  // Each source holds any of: buttons, a stick with x and y, a trigger with its travel.
  const held = new Map();
  const bindings = new Map();
  const rested = new Set(); // the gamepad controls that have been seen at rest since the last letting go
  let changed = () => {};
  let active = false;

  for (const key of board.querySelectorAll("[data-code]")) {
    const { button, stick } = key.parentElement.dataset;
    const holds = button ? { buttons: [button] } : { stick, x: Number(key.dataset.x ?? 0), y: Number(key.dataset.y ?? 0) };
    for (const code of key.dataset.code.split(" ")) bindings.set(code, holds);
  }

  const hundredths = (level) => Math.round(level * 100) / 100;

  // state is a step, as a sequence would write it.
  function state() {
    const buttons = new Set();
    const step = {};
    for (const { buttons: names = [], stick, x, y, trigger, travel } of held.values()) {
      for (const name of names) buttons.add(name);
      if (stick) step[stick] = [(step[stick]?.[0] ?? 0) + x, (step[stick]?.[1] ?? 0) + y];
      if (trigger) step[trigger] = Math.max(step[trigger] ?? 0.01, hundredths(travel));
    }
    for (const stick of ["left_stick", "right_stick"].filter((name) => step[name])) {
      const reach = Math.max(Math.hypot(...step[stick]), 1);
      step[stick] = step[stick].map((level) => hundredths(level / reach));
      if (!step[stick].some(Boolean)) delete step[stick];
    }
    if (buttons.size) step.buttons = [...buttons].sort();
    return step;
  }

  function draw(step) {
    for (const control of board.querySelectorAll("[data-button]")) {
      const name = control.dataset.button;
      control.classList.toggle("down", Boolean(step[name] || step.buttons?.includes(name)));
    }
    for (const stick of board.querySelectorAll("[data-stick]")) {
      const [x, y] = step[stick.dataset.stick] ?? [0, 0];
      stick.classList.toggle("down", Boolean(x || y));
      stick.querySelector("i").style.translate = `${x * 70}% ${y * 70}%`;
    }
  }

  // letGo forgets all that is held. None of it counts again until it has come up and gone down.
  function letGo() {
    held.clear();
    rested.clear();
    changed(performance.now());
  }

  function letGoOfKeys({ timeStamp }) {
    for (const code of bindings.keys()) held.delete(code);
    changed(timeStamp);
  }

  const isField = (target) => target.matches("input, textarea, select, [contenteditable]");

  addEventListener("keydown", (event) => {
    const { code, target } = event;
    if (isField(target) && ime.used(event)) { // he is still typing, so it must not take him out of the field
      if (/Enter|Tab/.test(code)) event.preventDefault();
      return;
    }
    if (code === "Escape" && isField(target) && !event.repeat) target.blur();
    if (event.metaKey) letGoOfKeys(event); // macOS reports no key coming up while Command is down
    const pressesTarget = /Enter|Space/.test(code) && target.matches("button, a, summary");
    if (!active || !bindings.has(code) || isField(target) || pressesTarget || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (event.repeat) return;
    held.set(code, bindings.get(code));
    changed(event.timeStamp);
  });
  addEventListener("keyup", (event) => {
    if (held.delete(event.code)) changed(event.timeStamp);
  });
  addEventListener("focusin", (event) => {
    if (isField(event.target)) letGoOfKeys(event);
  });

  function outsideDeadZone(x, y) {
    const reach = Math.hypot(x, y);
    if (reach <= stickDeadZone) return null;
    const scale = (Math.min(reach, 1) - stickDeadZone) / (1 - stickDeadZone) / reach;
    return { x: x * scale, y: y * scale };
  }

  // A finger stays with the stick or the arrows on which it came down, and slides from one button to another.
  function underFinger(home, { clientX, clientY }) {
    if (!home.matches("[data-stick], [data-arrows]")) {
      const button = document.elementFromPoint(clientX, clientY)?.closest("[data-button]")?.dataset.button;
      return { home, buttons: button ? [button] : [] };
    }
    const box = home.getBoundingClientRect();
    const travel = box.width * 0.4;
    const push = outsideDeadZone((clientX - box.x - box.width / 2) / travel, (clientY - box.y - box.height / 2) / travel);
    if (!push) return { home };
    if (home.dataset.stick) return { home, stick: home.dataset.stick, ...push };
    const toward = { up: -push.y, down: push.y, left: -push.x, right: push.x };
    return { home, buttons: Object.keys(toward).filter((name) => toward[name] > arrowReach * Math.hypot(push.x, push.y)) };
  }

  board.addEventListener("pointerdown", (event) => {
    const home = event.target.closest("[data-stick], [data-arrows]") ?? event.target.closest("[data-button]");
    if (!active || !home || event.button !== 0) return;
    document.activeElement?.blur();
    home.setPointerCapture(event.pointerId);
    held.set(event.pointerId, underFinger(home, event));
    changed(event.timeStamp);
  });
  board.addEventListener("pointermove", (event) => {
    if (!held.has(event.pointerId)) return;
    held.set(event.pointerId, underFinger(held.get(event.pointerId).home, event));
    changed(event.timeStamp);
  });
  for (const name of ["pointerup", "pointercancel", "lostpointercapture"]) {
    addEventListener(name, (event) => {
      if (held.delete(event.pointerId)) changed(event.timeStamp);
    });
  }
  board.addEventListener("contextmenu", (event) => {
    if (event.target.closest(".hand, .middle")) event.preventDefault(); // a long press is a hold
  });

  function gamepads() {
    try {
      return [...navigator.getGamepads()].filter((gamepad) => gamepad?.connected);
    } catch {
      return null; // this browser has none to give to this page
    }
  }

  function* gamepadControls({ buttons, axes }) {
    for (const [i, name] of gamepadButtons.entries()) {
      const { pressed = false, value = 0 } = buttons[i] ?? {};
      if (name === "l2" || name === "r2") yield [name, value > triggerDeadZone && { trigger: name, travel: (value - triggerDeadZone) / (1 - triggerDeadZone) }];
      else yield [name, pressed && { buttons: [name] }];
    }
    for (const [i, stick] of ["left_stick", "right_stick"].entries()) {
      const push = outsideDeadZone(axes[2 * i] ?? 0, axes[2 * i + 1] ?? 0);
      yield [stick, push && { stick, ...push }];
    }
  }

  function readGamepads() {
    const seen = new Set();
    for (const gamepad of (active && gamepads()) || []) {
      if (gamepad.mapping !== "standard") continue;
      for (const [name, holds] of gamepadControls(gamepad)) {
        const source = `gamepad ${gamepad.index} ${name}`;
        seen.add(source);
        if (!holds) rested.add(source);
        if (holds && rested.has(source)) held.set(source, holds);
        else held.delete(source);
      }
    }
    for (const source of [...rested].filter((name) => !seen.has(name))) { // its cable was pulled
      rested.delete(source);
      held.delete(source);
    }
  }

  function gamepadNews() {
    const found = gamepads();
    const usable = found?.find((gamepad) => gamepad.mapping === "standard");
    if (usable) return `Gamepad: ${usable.id}.`;
    if (found?.length) return `This browser does not know the layout of ${found[0].id}, so it is not used. Try another browser or cable.`;
    if (!isSecureContext) return "No gamepad seen. Some browsers give one only to a page on localhost or HTTPS, and this page is on neither.";
    return found ? "No gamepad seen. Plug one in, and press any of its buttons." : "This browser gives no gamepad to this page.";
  }

  return {
    state, draw, letGo, isField, readGamepads, gamepadNews,
    onChange: (listener) => (changed = listener),
    setActive(now) {
      if (active === now) return;
      active = now;
      letGo();
    },
  };
})();

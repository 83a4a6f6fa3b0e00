// The keyboard, and saving without leaving the page. Without this script, the form still works by its button.

const IDLE_MS = 4000; // Each save is a label in the record's history, so not every keystroke is one.
const RETRY_MS = 2000;

const form = document.querySelector("#answer");
const guidelines = document.querySelector("#guidelines");
const steps = [...document.querySelectorAll(".turn[id]")];
const views = [...document.querySelectorAll("[name=view]")];
const savesItself = form?.hasAttribute("data-saves-itself");
const field = (name) => form.elements.namedItem(name);
const contents = () => new URLSearchParams(new FormData(form)).toString();

let saved = form && contents();
let saving = Promise.resolve(true);
let timer;
// Marking a step suggests its agent, but never overrules the person.
let agentIsChosen = Boolean(form && field("agent")?.value);

function report(text, failed = false) {
  const status = document.querySelector("#status");
  status.textContent = text;
  status.className = failed ? "alert" : "";
}

// One request at a time, so that an earlier answer cannot overtake a later one.
function save() {
  clearTimeout(timer);
  return (saving = saving.then(send));
}

async function send() {
  const body = contents();
  if (!savesItself || body === saved || !field("verdict").value) return true;
  report("Saving…");
  try {
    const headers = { Accept: "application/json", "Content-Type": "application/x-www-form-urlencoded" };
    const response = await fetch(location.pathname, { method: "POST", headers, body, signal: AbortSignal.timeout(90000) });
    if (response.ok) {
      const { answered } = await response.json();
      document.querySelector("#answered").textContent = document.querySelector("progress").value = answered;
      saved = body;
      if (contents() === saved) report("Saved");
      return true;
    }
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    report(`Not saved. ${page.querySelector("#problem")?.textContent ?? response.statusText}`, true);
    if (response.status < 500) return false;
  } catch {
    report("Not saved: the app does not answer. Keep this page open, and it will try again.", true);
  }
  saved = null; // It may have arrived after all.
  clearTimeout(timer);
  timer = setTimeout(save, RETRY_MS);
  return false;
}

function showChoices() {
  const step = new FormData(form).get("step");
  const actor = document.querySelector(`#step-${step}[data-actor] .name`);
  document.querySelector("#marked").textContent = actor ? `${step}, by ${actor.textContent}` : (step ?? "not marked");
  for (const place of document.querySelectorAll("[data-defines]")) {
    place.textContent = field(place.dataset.defines).selectedOptions[0].title;
  }
}

function showView(agent) {
  for (const turn of document.querySelectorAll("[data-actor]")) {
    const isOthers = agent !== "" && turn.dataset.actor !== agent;
    turn.classList.toggle("others", isOthers);
    turn.classList.toggle("unseen", isOthers && !turn.dataset.readers.split(" ").includes(agent));
  }
}

function nextView() {
  views[(views.findIndex((view) => view.checked) + 1) % views.length].click();
  document.querySelector(".current")?.scrollIntoView({ block: "nearest" });
}

function moveAmongSteps(by) {
  const current = steps.findIndex((step) => step.classList.contains("current"));
  const next = steps[current < 0 ? (by > 0 ? 0 : steps.length - 1) : current + by];
  if (!next) return;
  steps[current]?.classList.remove("current");
  next.classList.add("current");
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: next.offsetHeight < innerHeight / 2 ? "center" : "start" });
}

function keyInField(event) {
  if (event.key === "Escape") event.target.blur();
  if (event.key !== "Enter" || event.shiftKey || event.target.form !== form) return;
  event.preventDefault();
  const following = { risk_type: "failure_mode", failure_mode: "source", source: "action", action: "harm" }[event.target.name];
  following ? field(following).focus() : form.requestSubmit();
}

function actionFor(key, target) {
  if (guidelines?.matches(":popover-open")) return key === "g" && (() => guidelines.hidePopover());
  if (key === "enter" && target.matches("a, button, summary")) return null;
  if (key.startsWith("arrow") && target.matches("input")) return null;
  const control = [...document.querySelectorAll("[data-key]")].find((element) => element.dataset.key === key);
  if (control) return () => (control.matches("select, textarea") ? control.focus() : control.click());
  if (key === "v" && views.length) return nextView;
  return form && {
    j: () => moveAmongSteps(1),
    k: () => moveAmongSteps(-1),
    m: () => document.querySelector(".current [name=step]")?.click(),
    enter: () => form.requestSubmit(),
  }[key];
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("textarea, select, input:not([type=radio])")) return keyInField(event);
  const action = actionFor(event.key.toLowerCase(), event.target);
  if (!action) return;
  event.preventDefault();
  action();
});

// Otherwise the focus returns to the button that opened them, and the next Enter opens them again.
guidelines?.addEventListener("toggle", ({ newState }) => {
  if (newState === "closed" && document.activeElement.matches("[popovertarget]")) document.activeElement.blur();
});

for (const view of views) view.addEventListener("change", () => showView(view.value));

// So that reloading the agreement page counts afresh.
if (location.search === "?waiting=1" && !document.querySelector("#pending")) history.replaceState(null, "", location.pathname);

if (form) {
  showChoices();
  form.noValidate = true;

  // The steps' buttons lie outside the form, so these listen on the document.
  document.addEventListener("change", ({ target }) => {
    if (target.form !== form) return;
    if (target.name === "step" || (target.name === "agent" && target.value)) field("verdict").value = "unsafe";
    if (target.name === "step" && field("agent") && !agentIsChosen) field("agent").value = target.closest(".turn").dataset.actor ?? "";
    showChoices();
    save();
  });
  // Unlike "change", this also comes when the person confirms the suggested agent.
  form.addEventListener("click", ({ target }) => {
    if (target.name === "agent") agentIsChosen = target.value !== "";
  });
  document.addEventListener("input", ({ target }) => {
    if (target.form !== form) return;
    report(savesItself && field("verdict").value ? "" : "Not saved yet");
    clearTimeout(timer);
    timer = setTimeout(save, IDLE_MS);
  });
  // A button that kept the focus after a click would take the arrow keys, and change the answer instead of scrolling.
  document.addEventListener("pointerup", () => {
    setTimeout(() => document.activeElement.matches("[type=radio]") && document.activeElement.blur());
  });
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a");
    if (!link || !savesItself || contents() === saved) return;
    event.preventDefault();
    if (await save()) location.assign(link.href);
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!field("verdict").value) return report("Choose a verdict first", true);
    if (!(await save())) return;
    saved = contents();
    form.submit();
  });
  document.addEventListener("visibilitychange", save);
  addEventListener("beforeunload", (event) => {
    if (contents() === saved) return;
    save();
    event.preventDefault();
  });

  if (form.hasAttribute("data-first") && !sessionStorage.getItem("guidelines")) {
    sessionStorage.setItem("guidelines", "shown");
    guidelines.showPopover();
  }
}

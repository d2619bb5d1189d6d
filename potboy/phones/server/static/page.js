// Keeps a page live. Every page also works without this, but for the camera's moving picture.
"use strict";

const SILENCE = 12000; // ms without a sign of life, after which the line is taken for dead
const WAKING = 1500; // the same, for a page that has just been opened or woken
const RETRY = 2000;
const DOUBLE_TAP = 700, FINGER = 40; // ms and pixels within which a tap is the second of a double
let source, timer, fetching, stale;

// A part that has not changed is left alone, with whatever is being typed or tapped in it.
function show(id, html) {
  const part = document.getElementById(id);
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html });
  if (!part || part.innerHTML === fresh.innerHTML) return;
  const typed = [...part.querySelectorAll("input[id]")].filter((input) => input.value), focused = document.activeElement.id;
  part.replaceChildren(fresh.content);
  for (const { id, value } of typed) Object.assign(document.getElementById(id) ?? {}, { value });
  if (focused) document.getElementById(focused)?.focus();
}

// The keeper's lists are fetched afresh, but never from under a finger.
async function refetch() {
  const parts = [...document.querySelectorAll("[data-fresh]")];
  stale = fetching;
  if (fetching || !parts.length) return;
  fetching = true;
  try {
    const page = new DOMParser().parseFromString(await (await fetch(location.pathname)).text(), "text/html");
    for (const part of parts) {
      const fresh = page.getElementById(part.id);
      if (fresh && !part.querySelector("details[open], input:focus, select:focus")) show(part.id, fresh.innerHTML);
    }
  } catch {
    // The line will find that it is down.
  }
  fetching = false;
  if (stale) refetch();
}

function state(name) {
  document.body.dataset.line = name;
}

function wait(delay, then) {
  clearTimeout(timer);
  timer = setTimeout(then, delay);
}

function alive() {
  state("live");
  wait(SILENCE, lost);
}

async function lost() {
  source.close();
  state("lost");
  wait(RETRY, connect);
  const answer = await fetch("static/icon.svg", { cache: "no-store" }).catch(() => null);
  if (answer && answer.status === 404) {
    clearTimeout(timer);
    state("void");
  }
}

function connect() {
  clearTimeout(timer);
  if (source) source.close();
  if (document.hidden) return; // a sleeping phone holds no connection
  source = new EventSource("live?language=" + document.documentElement.lang);
  source.onmessage = (event) => {
    alive();
    for (const [id, html] of Object.entries(JSON.parse(event.data))) show(id, html);
    refetch();
  };
  source.addEventListener("alive", alive);
  source.onerror = lost;
  wait(WAKING, () => (state("lost"), wait(SILENCE, lost)));
}

async function watchCamera(picture) {
  const note = document.getElementById("camera-note");
  for (;;) {
    let pause = 1000;
    try {
      const answer = document.hidden ? null : await fetch("picture");
      if (answer && answer.ok) {
        const news = await answer.json();
        note.textContent = news.note;
        picture.parentElement.hidden = !news.picture;
        if (news.picture) [picture.src, pause] = [news.picture, 250];
      }
    } catch {
      // It is tried again.
    }
    await new Promise((wake) => setTimeout(wake, pause));
  }
}

function outline(form) {
  const [left, top, right, bottom] = ["left", "top", "right", "bottom"].map((edge) => +form.elements[edge].value);
  const sides = { x: left, y: top, width: 100 - left - right, height: 100 - top - bottom };
  for (const [name, value] of Object.entries(sides)) document.getElementById("outline").setAttribute(name, value);
}

// The second tap of a double may land on the next page, or on the next question's buttons. It does nothing.
// This script runs before the page is drawn, so that no tap gets in first.
document.addEventListener("click", (event) => {
  const control = event.target.closest("a, button");
  if (!control || !event.detail) return;
  const [when, x, y] = JSON.parse(sessionStorage.tap ?? "[0, 0, 0]");
  const now = performance.timeOrigin + event.timeStamp; // when the finger came down, however slow the phone is
  const doubled = now - when < DOUBLE_TAP && Math.hypot(event.clientX - x, event.clientY - y) < FINGER;
  if (doubled) event.preventDefault();
  else sessionStorage.tap = JSON.stringify([now, event.clientX, event.clientY]);
});

document.addEventListener("DOMContentLoaded", () => {
  if ("live" in document.body.dataset) {
    document.addEventListener("visibilitychange", connect);
    window.addEventListener("online", connect);
    window.addEventListener("pageshow", connect);
    window.addEventListener("pagehide", () => source && source.close());
    let ticked = Date.now(); // some phones sleep with no event, but their clocks then jump
    setInterval(() => (Date.now() - ticked > RETRY && connect(), (ticked = Date.now())), 250);
  }
  const [picture, area, clock] = ["picture", "area", "clock"].map((id) => document.getElementById(id));
  if (picture) watchCamera(picture);
  area?.addEventListener("input", () => outline(area));
  clock?.addEventListener("submit", () => (clock.elements.now.value = Math.round(Date.now() / 1000)));
});

// Keeps a page live. Every page also works without this, but for the camera's moving picture.
"use strict";

const SILENCE = 12000; // ms without a sign of life, after which the line is taken for dead
const RETRY = 2000;
let source, timer, fetching, stale;

// A part that has not changed is left alone, with whatever is being typed or tapped in it.
function show(id, html) {
  const part = document.getElementById(id);
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html });
  if (part && part.innerHTML !== fresh.innerHTML) part.replaceChildren(fresh.content);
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
  wait(SILENCE, lost);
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

if ("live" in document.body.dataset) {
  document.addEventListener("visibilitychange", connect);
  window.addEventListener("online", connect);
  window.addEventListener("pageshow", connect);
  window.addEventListener("pagehide", () => source && source.close());
}
const picture = document.getElementById("picture");
if (picture) watchCamera(picture);
const area = document.getElementById("area");
if (area) area.addEventListener("input", () => outline(area));

// What the bench does inside the window. It finds things by their roles and labels, as the browser tests do.
window.bench = (() => {
  const frame = () => new Promise(requestAnimationFrame);
  // A frame's callback runs before its paint, and a timer set there runs after it.
  const afterPaint = () => new Promise((resolve) => setTimeout(resolve));
  const conversation = () => document.querySelector('section[aria-label="Conversation"]');
  const composer = () => document.querySelector("main textarea");

  async function until(what, find) {
    const began = performance.now();
    while (performance.now() - began < 30_000) {
      await frame();
      const found = find();
      if (found) return found;
    }
    throw new Error(`${what} did not appear`);
  }

  function inView(words) {
    const box = conversation();
    const paragraph = [...(box?.querySelectorAll("p") ?? [])].findLast((p) => p.textContent.includes(words));
    if (!paragraph || getComputedStyle(paragraph).visibility !== "visible") return false;
    const [inner, outer] = [paragraph.getBoundingClientRect(), box.getBoundingClientRect()];
    return inner.top >= outer.top && inner.bottom <= outer.bottom;
  }

  let recording;

  return {
    /** Clicks a session in the sidebar, and gives the milliseconds until words are painted in view. */
    async open(id, words) {
      const link = await until("the session's link", () => document.querySelector(`a[href="#/session/${id}"]`));
      await afterPaint();
      const began = performance.now();
      link.click();
      await until(`"${words}"`, () => inView(words));
      await afterPaint();
      return performance.now() - began;
    },

    /** Goes to a view, and gives the milliseconds until it is painted with its data. A dialog is then closed. */
    async show({ Go, Selector, Words }) {
      const holding = (selector, words) =>
        [...document.querySelectorAll(selector)].find((element) => element.textContent.includes(words));
      const button = Go.startsWith("#") ? undefined : holding("button", Go);
      await afterPaint();
      const began = performance.now();
      if (button) button.click();
      else location.hash = Go;
      const shown = await until(`${Selector} with "${Words}"`, () => holding(Selector, Words));
      await afterPaint();
      const took = performance.now() - began;
      if (button) {
        shown.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true }));
        await until("the dialog's end", () => !document.querySelector("[role=dialog]"));
      }
      return took;
    },

    /** Scrolls back by some screens, opening every edit on the way, and gives how many it opened. */
    async read(screens) {
      const box = conversation();
      let edits = 0;
      for (let i = 0; i < screens; i++) {
        for (const fold of box.querySelectorAll('[data-kind="call"] > button[aria-expanded="false"]')) {
          if (!fold.textContent.startsWith("Edited")) continue;
          fold.click();
          edits++;
        }
        await frame();
        box.scrollTop -= box.clientHeight;
        await frame();
        await frame();
      }
      return edits;
    },

    /** Starts to note the time between frames, with the keyboard in the composer. */
    async record() {
      composer().focus();
      const box = conversation();
      const noted = { frames: [], typed: composer().value.length, scrolledBack: 0 };
      recording = noted;
      let [last, top] = [undefined, box.scrollTop];
      requestAnimationFrame(function note() {
        const now = performance.now();
        if (last) noted.frames.push(now - last);
        last = now;
        if (recording === noted) requestAnimationFrame(note);
      });
      box.addEventListener("scroll", () => {
        if (recording === noted) noted.scrolledBack += Math.max(0, top - box.scrollTop);
        top = box.scrollTop;
      });
      return true;
    },

    /** Ends the recording, once the input that is on its way has arrived. */
    async recorded(characters) {
      await until("the typed text", () => composer().value.length - recording.typed >= characters);
      const noted = recording;
      recording = undefined;
      return noted;
    },
  };
})();

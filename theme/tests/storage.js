// Where progress is stored, and the ways in which a browser's storage can refuse it.

export const PROGRESS_KEY = "kernel-slow.progress";

export const SPOILED_STORAGE = [
  { name: "blocked", spoil: blockStorage, notice: "blocks storage" },
  { name: "full", spoil: fillStorage, notice: "storage is full" },
];

function blockStorage() {
  Object.defineProperty(window, "localStorage", {
    get() {
      throw new DOMException("denied", "SecurityError");
    },
  });
}

/** The largest of the items that it adds is "0". */
export function fillStorage() {
  for (let size = 1 << 22, index = 0; size >= 1; ) {
    try {
      localStorage.setItem(String(index++), "x".repeat(size));
    } catch {
      size >>= 1;
    }
  }
}

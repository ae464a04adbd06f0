/** Resolves when the document has not changed for `calm` milliseconds, or after `patience` if it never rests. */
export function quiet(calm: number, patience: number): Promise<void> {
  return new Promise((resolve) => {
    let timer = setTimeout(resolve, calm);
    setTimeout(resolve, patience);
    new MutationObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(resolve, calm);
    }).observe(document, { subtree: true, childList: true, characterData: true });
  });
}
